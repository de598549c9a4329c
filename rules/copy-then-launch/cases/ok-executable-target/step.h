#pragma once
void step(float dt);
