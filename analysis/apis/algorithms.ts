/** Thrust's and CUB's algorithms. Operands are spelled as for `signature`, and follow the policy or the storage. */

function table(rows: readonly (readonly [operands: string, names: string])[]): ReadonlyMap<string, readonly string[]> {
  return new Map(rows.flatMap(([operands, names]) => names.split(" ").map((name) => [name, operands.split("|")])));
}

/** Of several forms, the one with as many operands as the call has applies, or else the first. */
export const THRUST = table([
  ["w", "fill fill_n sequence generate generate_n tabulate uninitialized_fill uninitialized_fill_n"],
  ["x", "sort stable_sort reverse unique remove partition stable_partition replace shuffle"],
  ["x|x.r.", "remove_if"],
  ["x|x.r..", "replace_if"],
  ["x.x", "sort_by_key stable_sort_by_key unique_by_key swap_ranges"],
  ["r.w", "copy copy_n uninitialized_copy reverse_copy unique_copy remove_copy replace_copy adjacent_difference"],
  ["r.w", "inclusive_scan exclusive_scan transform_inclusive_scan transform_exclusive_scan"],
  ["r.w|r.rw.", "transform copy_if remove_copy_if"],
  ["r.rw", "gather scatter inclusive_scan_by_key exclusive_scan_by_key"],
  ["r.rrw", "gather_if scatter_if"],
  ["r.r.w", "merge set_union set_intersection set_difference set_symmetric_difference"],
  ["r|r.r.w|r.r.w.", "lower_bound upper_bound binary_search"],
  ["r.rww", "reduce_by_key unique_by_key_copy"],
  ["r.r", "inner_product equal mismatch"],
  ["r", "for_each for_each_n reduce transform_reduce count count_if find find_if find_if_not all_of any_of none_of"],
  ["r", "min_element max_element minmax_element is_sorted"],
]);

/** Those whose result the host needs, so that they wait even under `par_nosync`. */
export const RETURNS_VALUE =
  /^((transform_)?reduce|count|find|(all|any|none)_of|(min|max|minmax)_element|is_|inner_product|equal|mismatch|unique|remove|copy_if|(stable_)?partition|set_)/;

/** By "Class::Method", by the method, or by the class. */
export const CUB = table([
  ["rw", "DeviceReduce DeviceSegmentedReduce DeviceScan DeviceHistogram SortKeys SortKeysDescending SortKeysCopy"],
  ["rwrw", "SortPairs SortPairsDescending"],
  ["x", "DeviceMergeSort::SortKeys DeviceMergeSort::StableSortKeys"],
  ["xx", "DeviceMergeSort::SortPairs DeviceMergeSort::StableSortPairs"],
  ["rrw", "ExclusiveSumByKey InclusiveSumByKey ExclusiveScanByKey InclusiveScanByKey"],
  ["rwrww", "ReduceByKey"],
  ["rrwww", "UniqueByKey"],
  ["rrww", "Flagged"],
  ["rww", "If Unique"],
  ["rwww", "DeviceRunLengthEncode"],
]);

/** Namespaces whose algorithms launch the functors that they are given. */
export const ALGORITHM_SCOPES = ["thrust", "cub", "hipcub", "rocprim"];
/** What those namespaces hold beside algorithms: iterators, policies, functors, tuples and errors. */
export const NO_ALGORITHM =
  /^make_|_(iterator|vector|ptr|error|category)$|^(par(_nosync)?|device|get|tie|tuple|pair|complex|min|max|swap|distance|advance|next|prev|plus|minus|multiplies|divides|negate|identity|minimum|maximum|(less|greater)(_equal)?|(not_)?equal_to)$/;
export const DEVICE_POLICY = /(^|::)(device|par|par_nosync|par_det)$/;
export const HOST_POLICY = /thrust::(host|seq|(system::)?(cpp|omp|tbb)::par)$/;
/** What gives a policy its stream. */
export const POLICY_ON_STREAM = /^(on|exec_policy(_nosync)?)$/;
/** Iterators that are made of other iterators and of functors, and those that stand for no memory. */
export const ADAPTOR =
  /^(make_)?(tuple|(zip|transform|permutation|reverse|transform_output)_iterator)$|^(DoubleBuffer|TransformInputIterator)$/;
export const NO_MEMORY = /(counting|constant|discard)_?(Input|Output)?iterator$/i;
