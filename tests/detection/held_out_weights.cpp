// Takes the place of weights.cpp. It reads the networks from the file that CELMILL_WEIGHTS names, as fit.py saves them.
#include <cstdlib>
#include <cstring>
#include <vector>

#include "celmill/base/file_system.h"
#include "celmill/detect/network.h"

std::span<const celmill::detect::Network> celmill::detect::fitted_networks() {
    static const std::vector<Network> networks = [] {
        const char* const path = std::getenv("CELMILL_WEIGHTS");
        const Bytes bytes = disk().read(path != nullptr ? path : "CELMILL_WEIGHTS");
        std::vector<Network> read(bytes.size() / sizeof(Network));
        std::memcpy(read.data(), bytes.data(), read.size() * sizeof(Network));
        return read;
    }();
    return networks;
}
