/** What device code may call without its body in the workspace. */

/** A function or method that only reads the global memory that it is given. */
export const ONLY_READS =
  /^(__ld\w+|\w*memcpy_async|.*(load|read|fetch|print|tex[123c]|cmp|assert|_bound|search|find|count|reduce|accumulate|distance).*)$/i;
/** One that surely writes it. What any other does is a guess. */
export const SURELY_WRITES = /^__st|store|write|set|fill|sincos|swap|atomic|sort|scan|init|curand|hiprand|copy/i;
/** A method of a view that gives a pointer into its memory. */
export const GIVES_POINTER = /^(data|data_handle|get|ptr|c?begin|c?end|get_(multi_)?p(oin)?te?r)$/;
/** One that tells its shape, and touches no memory. */
export const TELLS_SHAPE = /^(size|stride|extent|rows|cols|width|height|length|empty|dim|numel|get_\w*(id|range))$/;
/** Names that have one value in every thread of a launch. */
export const UNIFORM = /^(blockDim|gridDim|warpSize)$/;
