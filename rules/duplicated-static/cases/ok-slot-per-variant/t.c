long totals[2];
