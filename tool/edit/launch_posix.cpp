#include <array>
#include <thread>

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "tool/edit/launch.h"

#ifndef __GLIBC__
extern "C" char** environ;
#endif

namespace celmill::tool {

bool serve_http(const HttpService& service) {
#ifdef CELMILL_HTTP_MODULE
    const Path path = normal_path(disk().canonical("/proc/self/exe").parent_path() / CELMILL_HTTP_MODULE);
    void* const module = ::dlopen(path.c_str(), RTLD_NOW);
    void* const serve = module == nullptr ? nullptr : ::dlsym(module, "celmill_serve_http");
    if (serve == nullptr) {
        fail(Rule::unreadable, std::string("cannot load the editor's server: ") + ::dlerror(),
             "install celmill whole, with its lib folder, and cpp-httplib");
    }
    return reinterpret_cast<decltype(&celmill_serve_http)>(serve)(service);
#else
    return celmill_serve_http(service);
#endif
}

bool open_in_browser(const std::string& address) {
#ifdef __APPLE__
    std::string program = "open";
#else
    std::string program = "xdg-open";
#endif
    std::string argument = address;
    const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
    posix_spawn_file_actions_t streams;
    ::posix_spawn_file_actions_init(&streams);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        ::posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    // A browser that this starts must not hold the port, nor end with the Ctrl-C that stops the editor.
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 34)
    ::posix_spawn_file_actions_addclosefrom_np(&streams, STDERR_FILENO + 1);
#endif
#endif
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int fault = ::posix_spawnp(&child, program.c_str(), &streams, &attributes, arguments.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&streams);
    if (fault == 0) std::thread([child] { ::waitpid(child, nullptr, 0); }).detach();
    return fault == 0;
}

}  // namespace celmill::tool
