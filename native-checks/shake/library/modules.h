// Which program or shared library an address lies in.
#pragma once
#include <link.h>

#include <cstdint>
#include <optional>

namespace shake {

struct Place {
    const char* module;
    uintptr_t offset;
};

// Nothing unless `size` bytes can be read there. `dladdr` would search the module's symbols too, which is slow.
inline std::optional<Place> placeOf(uintptr_t address, size_t size = 1) {
    struct Search {
        uintptr_t address;
        size_t size;
        std::optional<Place> found;
    } search{address, size, std::nullopt};
    const auto visit = [](dl_phdr_info* module, size_t, void* state) {
        Search& search = *static_cast<Search*>(state);
        const uintptr_t offset = search.address - module->dlpi_addr;
        for (int index = 0; index < module->dlpi_phnum; ++index) {
            const auto& segment = module->dlpi_phdr[index];
            const uintptr_t within = offset - segment.p_vaddr;
            if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_R)) continue;
            if (within >= segment.p_memsz || segment.p_memsz - within < search.size) continue;
            search.found = Place{*module->dlpi_name ? module->dlpi_name : "/proc/self/exe", offset};
        }
        return int(search.found.has_value());
    };
    dl_iterate_phdr(visit, &search);
    return search.found;
}

}  // namespace shake
