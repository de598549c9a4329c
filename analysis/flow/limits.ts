/** Expressions and statements that may be lowered for one flow, with all the calls that it follows. */
export const MOST_FLOW_STEPS = 150_000;
/** Steps after which further calls of one function are followed only if they are given a stream or an event. */
export const MOST_STEPS_PER_CALLEE = 3000;
/** How many calls deep a flow goes. If it grows too large, the next smaller depth is tried. */
export const FLOW_DEPTHS = [12, 4, 2, 0];
/** Visits of a node in some state, for one question about one flow. */
export const MOST_SEARCH_STEPS = 200_000;
/** Different states in which one question is followed through one node. */
export const MOST_STATES = 12;
/** Overloads, overrides or table entries that one call is followed into. */
export const MOST_CALL_TARGETS = 8;
