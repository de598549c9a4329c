#pragma once
struct Node { Node* next; unsigned size; };
inline Node* head;
template <class T> void enlist() {
    static bool listed = false;
    static Node node;
    if (listed) return;
    listed = true;
    node.size = sizeof(T);
    node.next = head;
    head = &node;
}
