int queue_depth;
