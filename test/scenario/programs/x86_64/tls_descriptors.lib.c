#ifndef ALIGNMENT
#define ALIGNMENT 16
#endif

__thread __attribute__((aligned(ALIGNMENT))) double factors[512] = { 1 };

/* x and y stay in their registers across the descriptor's call. */
double scale_and_add(double x, double y)
{
    return factors[0] * x + y;
}
