/* The part of MATLAB's interface that the cases use, only declared. */
#pragma once
#include <stddef.h>

typedef struct mxArray_tag mxArray;
typedef enum { mxDOUBLE_CLASS, mxSINGLE_CLASS } mxClassID;
typedef enum { mxREAL, mxCOMPLEX } mxComplexity;

mxArray* mxCreateDoubleScalar(double value);
mxArray* mxCreateNumericMatrix(size_t rows, size_t columns, mxClassID type, mxComplexity complexity);
void* mxGetData(const mxArray* array);
double mxGetScalar(const mxArray* array);
