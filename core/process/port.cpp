#include "process/port.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "disk/file.hpp"

namespace tokgate {

int free_port() {
  const File socket(::socket(AF_INET, SOCK_STREAM, 0), "a socket");
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(address);
  if (socket.descriptor() < 0 || ::bind(socket.descriptor(), generic, size) != 0 ||
      ::getsockname(socket.descriptor(), generic, &size) != 0) {
    throw Error("can't find a free port on 127.0.0.1: " + std::generic_category().message(errno),
                "check that the loopback interface is up");
  }
  return ntohs(address.sin_port);
}

}  // namespace tokgate
