"""Reads what a side stream wrote. It calls wait_stream first only when it is given an argument."""
import sys
import time

import torch

side = torch.cuda.Stream()
values = torch.zeros(1024, device="cuda")
torch.cuda.synchronize()
for step in range(1, 11):
    with torch.cuda.stream(side):
        values.add_(1)
    time.sleep(0.01)
    if len(sys.argv) > 1:
        torch.cuda.current_stream().wait_stream(side)
    total = values.sum().item()
    if total != 1024 * step:
        sys.exit(f"step {step}: expected {1024 * step}, got {total}")
