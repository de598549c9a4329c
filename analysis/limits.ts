/** The stated limits. docs/limits.md says which are reported when they are passed, and which only bound a search. */

/** Characters in one file. */
export const MAX_FILE_SIZE = 32 * 1024 * 1024;
/** Preprocessor lines in one file. */
export const MAX_DIRECTIVES = 300_000;
/** Different names in one file, each counted once for every way in which the file holds it. */
export const MAX_NAMES = 700_000;
/** Characters in a file for its findings to get fixes. */
export const MAX_FIXED_FILE_SIZE = 2 * 1024 * 1024;
/** Declarations in one file, outside its functions. */
export const MAX_DECLARATIONS = 25_000;
/** Functions of one file that one rule judges. */
export const MAX_JUDGED_FUNCTIONS = 1000;
/** Brackets, scopes, `#if` groups or macro arguments inside one another. */
export const MAX_NESTING = 256;
/** Levels of statements and expressions in one function, where each `else if` and each operator of a chain is one. */
export const MAX_TREE_DEPTH = 600;
/** Tokens that one use of a macro may produce, intermediate results included. */
export const MAX_MACRO_TOKENS = 250_000;
/** Tokens that all macros may produce in one function, or in one file outside its functions. */
export const MAX_EXPANDED_TOKENS = 3_000_000;
/** Tokens in one function or initialiser, or in one declaration. */
export const MAX_BODY_TOKENS = 500_000;

/** Tokens that one argument of a macro may put into the arms of a `switch`. Later arms are left out. */
export const MAX_DISPATCHED_TOKENS = 600;
/** Definitions of one macro, under different `#if` arms, that are followed at one use. */
export const MAX_MACRO_ALTERNATIVES = 3;
/** Readings of one function whose `#if` arms split a statement. */
export const MAX_BODY_VARIANTS = 3;
/** Files included inside one another within a function. */
export const MAX_BODY_INCLUDE_DEPTH = 8;

/** Expressions and statements in one flow, after which only the function's own calls are followed, one level deep. */
export const MAX_FLOW_STEPS = 40_000;
/** The same, after which the function is not analysed at all. */
export const MAX_FUNCTION_STEPS = 400_000;
/** Steps in calls that have returned, after which a flow follows calls at `FAR_DEPTH` and below only if they are given a handle. */
export const LARGE_FLOW_STEPS = 2000;
export const FAR_DEPTH = 3;
/** Steps in one function, after which the same holds in such a flow for further calls of it. */
export const MAX_STEPS_PER_CALLEE = 400;
/** How many times as much each level nearer to the flow's start may take. */
export const NEAR_ALLOWANCE = 2;
/** How many times as much a call that is given a handle, or calls the GPU itself, may take. At its square, all are cut short. */
export const HANDLE_ALLOWANCE = 2;
/** Steps spent on destructors at the returns of one function, after which its later returns share them. */
export const MAX_UNWINDING_STEPS = 300;
/** Statements inside one another in a flow, across its calls. Deeper calls wait until the stack is empty again. */
export const MAX_FLOW_NESTING = 200;
/** Wrappers around wrappers through which a lock is seen to be taken or released. */
export const MAX_LOCK_WRAPPERS = 3;
/** Earlier calls of one function in a flow whose results are kept for an equal call. */
export const MAX_REPEATED_CALLS = 16;
/** Expressions that are read to work out one constant. */
export const MAX_CONSTANT_STEPS = 200;
/** Characters in a value's key. Past it only its inputs are kept, so that `x = x + x` cannot double for ever. */
export const MAX_KEY_LENGTH = 240;
/** Things that one value may be. */
export const MAX_OPTIONS = 24;
/** Nodes in the flows that are kept. A node and its values take about a kilobyte. */
export const MAX_NODES_KEPT = 50_000;
/** Contexts whose names stay looked up: in all, and for one template, where the latest are the likeliest to come again. */
export const MAX_CONTEXTS_KEPT = 5000;
export const MAX_SETTINGS_KEPT = 8;
/** Functions that may name a field or a global for it to be followed. */
export const MAX_STORE_USERS = 80;
/** Assignments through which a value is followed to where it was made. */
export const MAX_ORIGIN_DEPTH = 4;
/** Callers, and nodes in their flows, that are looked at for the context of one function. */
export const MAX_CONTEXTS = 40;
export const MAX_CONTEXT_NODES = 5000;
/** Nodes in the flows that are searched for how a stored stream was made. Past that, its kind is unknown. */
export const MAX_CREATION_NODES = 10_000;
/** Nodes in the flows of the functions that use one stored event. Past that, its records are unknown. */
export const MAX_EVENT_USER_NODES = 15_000;
/** Files that may name a function for its callers to be looked at. */
export const MAX_CALLING_FILES = 40;
/** Visits of a node in some state, for one question about one flow. */
export const MAX_SEARCH_STEPS = 200_000;
/** Calls of one kind written in one function, past which the searches that start at them share `MAX_SEARCH_STEPS`. */
export const MAX_FULL_SEARCHES = 100;
/** What the searches that start in callees share, for each kind of call. */
export const MAX_SHARED_STEPS = 200_000;
/** Copies, records and waits written in one function. Rules compare them in pairs. */
export const MAX_ORDERING_CALLS = 1000;
/** Records of one event, nearest to a wait, that are tested for being replaced before it. */
export const MAX_REPLACED_RECORDS = 12;
/** Numbers that one path knows at a time; the oldest are forgotten. */
export const MAX_KNOWN = 100;
/** Different states in which one question is followed through one node. */
export const MAX_STATES = 12;
/** Paths in one state that are kept apart at one node while a finding is confirmed, and their visits in one search. */
export const MAX_VARIANTS = 8;
export const MAX_VARIANT_VISITS = 25_000;
/** Overloads, overrides or table entries that one call is followed into. */
export const MAX_CALL_TARGETS = 8;
/** Callers that are looked at for one function that writes a shared resource. */
export const MAX_STAGING_CALLERS = 2000;
/** Nodes in their flows, past which only those that start threads are lowered, for as many again. */
export const MAX_STAGING_NODES = 10_000;
/** How far above a write the work that reads it is looked for. */
export const MAX_READER_DISTANCE = 4;
/** Wrappers that may stand between an API call and the function that names the symbol, buffer or handle. */
export const MAX_WRAPPERS = 4;
/** The largest ring of buffers that is followed all the way round. */
export const MAX_RING = 4;
/** Calls deep, and expressions in all, that a kernel is read for the memory that it touches. */
export const MAX_DEVICE_DEPTH = 5;
export const MAX_DEVICE_STEPS = 20_000;
/** Functions that name one function and whose bodies are read to see whether they mean it. The rest are guesses. */
export const MAX_RESOLVED_CALLERS = 300;
/** Callers, direct or not, that are searched for an entry, for a binding, or for a way out of a cycle. */
export const MAX_CLIMBED_CALLERS = 60;
/** Functions that an entry calls, directly or not, or that take a lock, which are searched for a sign of threads. */
export const MAX_SIGN_FUNCTIONS = 150;
/** Aliases and base classes that are followed from one type. */
export const MAX_ALIAS_DEPTH = 12;
/** Files at one distance that may define a name. More say nothing about which one is meant. */
export const MAX_CANDIDATE_FILES = 12;
/** Distances, beyond what a file includes, at which a name's definitions are looked for. */
export const MAX_OUTER_RINGS = 3;
/** Files that hold a rare name. One in more files may mean different things in different modules. */
export const MAX_FILES_OF_RARE_NAME = 12;
/** Files that include a header, directly or not, and are asked what it can rely on. */
export const MAX_FILES_ABOVE = 8;
/** Functions beside an uncalled one through which its library's interface is looked for. */
export const MAX_NEIGHBOURS = 6;
/** How many calls above a wait, an atomic or a launch its callers are looked at. */
export const MAX_CALLER_LEVELS = 4;
/** Device functions that are climbed through from one atomic, or one symbol, to its kernels. */
export const MAX_DEVICE_CALLERS = 200;
/** Waits that one path remembers as not having covered its work. */
export const MAX_SUSPECT_WAITS = 3;
/** How many calls above a copy or a launch that is still running, and above an allocator, their callers are looked at. */
export const MAX_FLIGHT_CALLERS = 5;
export const MAX_ALLOCATOR_CALLERS = 3;
/** Ways by which one flow reaches one copy or launch in a callee, whose buffers are followed. */
export const MAX_WAYS_TO_WORK = 4;
/** Functions that are read to show that code is safe under a new lock. Past that, there is no fix. */
export const MAX_LOCKED_FUNCTIONS = 400;
/** Nodes in a flow past which the work of far callees is left to their own scenes, and its function is no wrapper. */
export const LARGE_SCENE_NODES = 1500;
/** How many calls below a function a second stream is looked for, to decide whether its order is judged. */
export const MAX_STREAM_DEPTH = 4;
/** Calls deep that are followed from the code under one lock or flag, and the nodes past which no level is added. */
export const MAX_GUARDED_DEPTH = 4;
export const MAX_GUARDED_NODES = 1000;
/** Different calls that a function makes, if it is followed only because it may take a second lock for its caller. */
export const MAX_CALLS_OF_LOCK_WRAPPER = 4;
/** Functions that are read for their use of one static, and places where one file's text is searched for its name. */
export const MAX_STATIC_USERS = 40;
/** Units of one header, expansions of one macro, and templates inside one another that are searched for two copies. */
export const MAX_COPYING_UNITS = 12;
export const MAX_COPYING_EXPANSIONS = 16;
export const MAX_COPYING_TEMPLATES = 3;

/** The copies, launches or waits behind one call that `inspect` judges. Past that, its answer is unknown. */
export const MAX_INSPECTED_STEPS = 12;
/** Working functions below one whose own text shows no second stream, or below a `main`. With more, its order is not judged. */
export const MAX_STREAM_CALLEES = 25;
/** Nodes in the flow of a function that is taken for a wrapper around MPI, whose callers are looked at. */
export const MAX_MPI_WRAPPER_NODES = 150;
/** The same for a function whose own text shows a second stream. */
export const MAX_MIXED_CALLEES = 60;
/** Copies and launches in one flow that are compared for their streams. Of more, those nearest its function are. */
export const MAX_STREAM_WORK = 200;

/** Things that one expression of device code may point to, the fields in one of them, and the terms in its offset. */
export const MAX_DEVICE_PARTS = 6;
/** Overloads that are read for one launch or functor. */
export const MAX_KERNEL_OVERLOADS = 4;
/** The same for a call in device code. */
export const MAX_DEVICE_OVERLOADS = 2;
/** Template arguments inside one another that are searched for a launch's functors. */
export const MAX_FUNCTOR_DEPTH = 2;
/** How many calls below a large scene a launch may stand for its buffers to be followed. */
export const MAX_LAUNCHER_DEPTH = 1;
/** Assignments in one flow through which a buffer is followed to its allocation, or an index to its thread. */
export const MAX_LOCAL_HOPS = 2;
/** How many calls above a wait for a stored event its callers are looked at. */
export const MAX_KEPT_EVENT_DEPTH = 2;
/** The last users of a buffer that are asked whether a wait stands for its producer. */
export const MAX_LATE_USERS = 9;
/** Inputs that a value keeps once its key is too long. */
export const MAX_KEY_INPUTS = 8;
/** Callers that are listed for the context of one function, whether or not they are lowered. */
export const MAX_LISTED_CONTEXTS = 320;
/** Functions that may name a field or a global, where only some of them are wanted. */
export const MAX_STORE_NAMERS = 320;

/** Its message is the reason that the user reads. */
export class LimitError extends Error {}

export const TOO_DEEP = `nested more than ${MAX_NESTING} levels deep`;
export const TOO_LONG_A_CHAIN = `statements or operators are chained more than ${MAX_TREE_DEPTH} levels deep`;
