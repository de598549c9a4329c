// Each event is recorded before it goes into a container, as part of a pair.
#include <map>
#include <deque>
class Tracker {
public:
    void mark(int id, cudaStream_t s) { cudaEvent_t e; cudaEventCreate(&e); cudaEventRecord(e, s); m_.emplace(id, e); q_.push_back({id, e}); }
    void wait(int id) { auto it = m_.find(id); if (it != m_.end()) cudaEventSynchronize(it->second); }
    void drain() { for (auto& [id, e] : q_) cudaEventSynchronize(e); }
private:
    std::map<int, cudaEvent_t> m_; std::deque<std::pair<int, cudaEvent_t>> q_;
};
