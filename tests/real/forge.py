"""usage: forge.py STATE COMMAND

Runs a shell command while the comment APIs of GitHub and GitLab are mocked at $FORGE, on 127.0.0.1.
STATE is a JSON file, which is written back afterwards:

  comments   the bodies and authors of request 7
  user       the token's own id; null for a workflow's token, which is a bot
  read_only  refuse every write
  trouble    [method, status, headers] answers that come before the real ones
"""
import http.server
import json
import os
import re
import subprocess
import sys
import threading
import urllib.parse

BOT = 41
with open(sys.argv[1]) as file:
    state = {"comments": [], "user": None, "read_only": False, "trouble": [], "requests": []} | json.load(file)
COMMENTS = r"/(repos/team/app/issues|projects/3/merge_requests)/7/(comments|notes)"


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self, status, body, headers=()):
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def list_page(self, path, query):
        gitlab = path.endswith("notes")
        # GitLab filters after paging, so its pages may be short.
        size, page = 7 if gitlab else int(query.get("per_page", 30)), int(query.get("page", 1))
        rows = [{"id": i + 1, "body": c["body"],
                 "author" if gitlab else "user": {"id": c["author"], "type": "Bot" if c["author"] == BOT else "User"}}
                for i, c in enumerate(state["comments"])][::-1 if gitlab else 1]
        headers = {}
        if page * size < len(rows):
            here = f"{forge}{path}?per_page={size}&page="
            headers = {"X-Next-Page": str(page + 1)} if gitlab else {
                "Link": f'<{here}1>; rel="first", <{here}{page + 1}>; rel="next"'}
        self.answer(200, rows[(page - 1) * size:page * size], headers)

    def handle_any(self):
        url = urllib.parse.urlsplit(self.path)
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        state["requests"].append(self.command)
        edited = re.fullmatch(r"/repos/team/app/issues/comments/(\d+)" if self.command == "PATCH" else
                              r"/projects/3/merge_requests/7/notes/(\d+)", url.path)
        if self.headers.get("Authorization") != "Bearer secret":
            return self.answer(401, {})
        if url.path == "/user":
            return self.answer(200 if state["user"] else 403, {"id": state["user"]})
        if state["trouble"] and state["trouble"][0][0] == self.command:
            _, status, headers = state["trouble"].pop(0)
            return self.answer(status, {}, headers)
        if not edited and not re.fullmatch(COMMENTS, url.path):
            return self.answer(404, {})
        if self.command == "GET":
            return self.list_page(url.path, dict(urllib.parse.parse_qsl(url.query)))
        if state["read_only"]:
            return self.answer(403, {"message": "not for this token"}, {"X-RateLimit-Remaining": "999"})
        comment = {"body": json.loads(content)["body"], "author": state["user"] or BOT}
        if url.path.startswith("/repos") and len(comment["body"].encode()) > 65536:
            return self.answer(422, {})
        if edited:
            state["comments"][int(edited[1]) - 1]["body"] = comment["body"]
        else:
            state["comments"].append(comment)
        return self.answer(200 if edited else 201, {})

    do_GET = do_POST = do_PATCH = do_PUT = handle_any

    def log_message(self, *_):
        pass


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
forge = f"http://127.0.0.1:{server.server_port}"
threading.Thread(target=server.serve_forever, daemon=True).start()
code = subprocess.run(sys.argv[2], shell=True, env=os.environ | {"FORGE": forge, "no_proxy": "127.0.0.1"}).returncode
with open(sys.argv[1], "w") as file:
    json.dump(state, file)
sys.exit(code)
