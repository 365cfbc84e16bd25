"""usage: validate.py SCHEMA POLICY. Exits 0 if the schema takes the policy, and 2 if it doesn't."""
import json
import sys

import jsonschema
import yaml


class Yaml12(yaml.SafeLoader):
    """Editors read YAML 1.2, in which `off` is a word."""


Yaml12.add_constructor("tag:yaml.org,2002:bool", Yaml12.construct_scalar)

with open(sys.argv[1], encoding="utf-8") as file:
    schema = json.load(file)
jsonschema.Draft7Validator.check_schema(schema)
with open(sys.argv[2], encoding="utf-8") as file:
    errors = list(jsonschema.Draft7Validator(schema).iter_errors(yaml.load(file, Yaml12)))
for error in errors:
    print(error.message)
sys.exit(2 if errors else 0)
