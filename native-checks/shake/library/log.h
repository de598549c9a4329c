// What one process saw and did, as lines of tab-separated fields. ../trace.ts reads them.
#pragma once
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

namespace shake {

class Log {
public:
    // A file for each process, since appending to one is not atomic on a network file system.
    explicit Log(const std::string& folder) {
        std::string path = folder + "/log-XXXXXX";
        file = mkostemp(path.data(), O_APPEND | O_CLOEXEC);
    }

    // Unbuffered, so that a crash loses nothing.
    bool write(std::vector<std::string> fields) const {
        std::string line;
        for (std::string& field : fields) {
            std::replace_if(field.begin(), field.end(), [](char c) { return c == '\t' || c == '\n'; }, ' ');
            line += field + '\t';
        }
        line.back() = '\n';
        return ::write(file, line.data(), line.size()) > 0;
    }

private:
    int file;
};

}  // namespace shake
