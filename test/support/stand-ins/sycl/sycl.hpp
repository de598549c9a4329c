// Not SYCL: declarations only, so that a C++ compiler can check the types in a SYCL case.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

namespace sycl {

namespace property::queue {
struct in_order {};
}  // namespace property::queue

namespace access {
enum class address_space { global_space, local_space, generic_space };
}

enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope { work_item, sub_group, work_group, device, system };

template <int Dimensions = 1> struct range {
    template <class... Extents> range(Extents...);
};

template <int Dimensions = 1> struct id {
    operator std::size_t() const;
    std::size_t operator[](int) const;
};

template <int Dimensions = 1> struct nd_range {
    nd_range(range<Dimensions>, range<Dimensions>);
};

template <int Dimensions = 1> struct nd_item {
    std::size_t get_global_id(int) const;
    std::size_t get_local_id(int) const;
    std::size_t get_group(int) const;
};

template <class T, memory_order, memory_scope, access::address_space = access::address_space::generic_space>
struct atomic_ref {
    explicit atomic_ref(T&);
    T fetch_add(T) const;
    T operator+=(T) const;
    T load() const;
    void store(T) const;
};

struct event {
    void wait();
    void wait_and_throw();
    static void wait(const std::vector<event>&);
};

struct handler {
    void depends_on(event);
    void memcpy(void*, const void*, std::size_t);
    template <class T> void copy(const T*, T*, std::size_t);
    template <class Name = void, class Range, class Kernel> void parallel_for(Range, Kernel) {}
    template <class Name = void, class Kernel> void single_task(Kernel) {}
};

struct context {};
struct device {};

struct queue {
    template <class... Properties> explicit queue(Properties...);
    queue();
    void wait();
    void wait_and_throw();
    event ext_oneapi_submit_barrier(const std::vector<event>& = {});
    event memcpy(void*, const void*, std::size_t, event = {});
    event memset(void*, int, std::size_t, event = {});
    event prefetch(const void*, std::size_t, event = {});
    template <class T> event copy(const T*, T*, std::size_t, event = {});
    template <class Group> event submit(Group) { return {}; }
    template <class Name = void, class... Arguments> event parallel_for(Arguments...) { return {}; }
    template <class Name = void, class... Arguments> event single_task(Arguments...) { return {}; }
};

template <class T = void> T* malloc_device(std::size_t, const queue&);
template <class T = void> T* malloc_host(std::size_t, const queue&);
template <class T = void> T* malloc_shared(std::size_t, const queue&);
void free(void*, const queue&);

}  // namespace sycl
