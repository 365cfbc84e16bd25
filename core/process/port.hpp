#pragma once

namespace tokgate {

/// A TCP port of 127.0.0.1 that is free just now. Finding it opens no connection.
int free_port();

}  // namespace tokgate
