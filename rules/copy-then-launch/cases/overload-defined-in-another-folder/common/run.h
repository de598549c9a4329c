#pragma once
struct Settings { float gain; };
void prepare(const float* gain, bool checked = true);
void prepare(Settings settings);
