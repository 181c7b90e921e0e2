# Generated from protocol/ by `npm run generate`. Do not edit.
from typing import Any, Literal, TypedDict
from typing_extensions import NotRequired
ErrorCode = Literal["parse_error", "invalid_request", "unknown_method", "invalid_params", "limit", "unsupported", "not_running", "running", "busy", "waiting", "ended", "failed", "debugger_error", "stale_ref", "not_found", "not_repeatable", "timeout", "cancelled", "read_only", "controlled", "no_session", "ambiguous_session", "bad_program", "missing_tool", "spawn_failed", "build_failed", "bad_project", "unsafe", "io_error", "internal"]
Remedy = Literal["start_session", "start_another", "launch_instead", "mend_build", "give_inputs", "choose_project", "open_over_ssh", "install_multiarch", "install_decompiler", "decompile_first", "restart_remote", "name_remote_program", "choose_session", "name_program", "debug_interpreter", "open_core", "core_order", "triage_core", "list_processes", "choose_folder", "check_command", "name_adapter", "reserved_adapter", "check_adapter_command", "install_gdb", "install_full_gdb", "install_tmux", "build_node_pty", "check_gdb", "check_tmux", "correct_start", "slow_start", "unstick_debugger", "see_screen", "see_ending", "revive_session", "remove_failed", "remove_session", "read_and_remove", "start_as_before", "free_or_terminate", "terminate_instead", "run_in_tmux", "restart_in_own_pane", "end_pipe", "name_keys", "escape_or_press", "map_source", "link_sessions", "start_second", "start_both", "interrupt_both", "answer_prompt", "type_in_pane", "find_function", "list_breakpoints", "replace_debugger", "list_threads", "list_frames", "list_regions", "list_functions", "await_library", "leave_call", "step_instructions", "continue_instead", "end_program_first", "start_unpinned", "await_prompt", "select_first", "list_commands", "allow_attaching", "start_recording", "select_held_process", "start_program", "make_repeatable", "rewind_first", "reverse_by_rerun", "pause_first", "await_command", "use_own_command", "evaluate_as_command", "evaluate_plain_name", "load_file", "list_sections"]
class Anchor(TypedDict):
    library: NotRequired[str | None]
    build: str
    offset: NotRequired[str | None]
    file: NotRequired[str | None]
    line: NotRequired[int | None]
    digests: NotRequired[str | None]
AuthorKind = Literal["terminal", "window", "script", "agent"]
class Author(TypedDict):
    kind: AuthorKind
    name: str
BreakpointKind = Literal["breakpoint", "logpoint", "watchpoint", "catchpoint"]
BreakpointAccess = Literal["write", "read", "any"]
class BreakpointLocationsItem(TypedDict):
    file: NotRequired[str | None]
    line: NotRequired[int | None]
    address: NotRequired[str | None]
    function: NotRequired[str | None]
class Breakpoint(TypedDict):
    number: int
    kind: BreakpointKind
    location: str
    enabled: bool
    pending: bool
    temporary: bool
    hardware: NotRequired[bool | None]
    unbound: NotRequired[str | None]
    anchor: NotRequired[Anchor | None]
    hits: int
    ignoreCount: int
    condition: NotRequired[str | None]
    logMessage: NotRequired[str | None]
    printf: NotRequired[str | None]
    commands: NotRequired[str | None]
    access: NotRequired[BreakpointAccess | None]
    thread: NotRequired[int | None]
    locations: list[BreakpointLocationsItem]
class Frame(TypedDict):
    level: int
    function: str
    file: NotRequired[str | None]
    line: NotRequired[int | None]
    pc: NotRequired[str | None]
    library: NotRequired[str | None]
    inlined: NotRequired[bool | None]
    comment: NotRequired[str | None]
class JournalDetailsLogpoint(TypedDict):
    location: str
    message: str
class JournalDetailsTrace(TypedDict):
    location: str
    count: int
    condition: NotRequired[str | None]
class JournalDetails(TypedDict):
    logpoint: NotRequired[JournalDetailsLogpoint | None]
    trace: NotRequired[JournalDetailsTrace | None]
    revived: NotRequired[bool | None]
JournalEntryOutcome = Literal["pending", "done", "error", "interrupted"]
StopTarget = Literal["none", "paused", "running", "exited"]
StopReason = Literal["breakpoint", "watchpoint", "catchpoint", "step", "finish", "signal", "interrupt", "exit", "timeout", "error"]
ValueKind = Literal["integer", "float", "bool", "char", "enum", "pointer", "string", "array", "struct", "container", "function", "other"]
class Value(TypedDict):
    name: str
    type: str
    value: str
    hasChildren: bool
    ref: NotRequired[str | None]
    expression: NotRequired[str | None]
    kind: NotRequired[ValueKind | None]
    length: NotRequired[int | None]
    address: NotRequired[str | None]
    pointsTo: NotRequired[str | None]
    argument: NotRequired[bool | None]
    uninitialized: NotRequired[bool | None]
    readOnly: NotRequired[bool | None]
    truncated: NotRequired[bool | None]
    error: NotRequired[str | None]
class WatchedValue(TypedDict):
    expression: str
    old: NotRequired[str | None]
    new: str
class Register(TypedDict):
    name: str
    value: str
class Snapshot(TypedDict):
    frames: list[Frame]
    moreFrames: bool
    variables: list[Value]
    registers: list[Register]
class Stop(TypedDict):
    target: StopTarget
    reason: NotRequired[StopReason | None]
    stopId: NotRequired[int | None]
    frame: NotRequired[Frame | None]
    thread: NotRequired[int | None]
    breakpoints: NotRequired[list[int] | None]
    exitCode: NotRequired[int | None]
    signal: NotRequired[str | None]
    faultAddress: NotRequired[str | None]
    returnValue: NotRequired[Value | None]
    watch: NotRequired[WatchedValue | None]
    staleSource: NotRequired[bool | None]
    detachedFrom: NotRequired[int | None]
    warnings: NotRequired[list[str] | None]
    author: NotRequired[Author | None]
    snapshot: NotRequired[Snapshot | None]
class JournalEntry(JournalDetails):
    index: int
    time: str
    author: Author
    command: str
    outcome: JournalEntryOutcome
    whileRunning: NotRequired[bool | None]
    error: NotRequired[str | None]
    stop: NotRequired[Stop | None]
class Progress(TypedDict):
    message: str
    done: NotRequired[float | None]
    total: NotRequired[float | None]
    output: NotRequired[str | None]
QuestionCause = Literal["question", "pager", "block", "python", "shell", "suspended"]
class Question(TypedDict):
    cause: QuestionCause
    text: NotRequired[str | None]
class SavedBreakpoint(TypedDict):
    number: NotRequired[int | None]
    kind: BreakpointKind
    location: str
    enabled: bool
    temporary: NotRequired[bool | None]
    hardware: NotRequired[bool | None]
    unbound: NotRequired[str | None]
    anchor: NotRequired[Anchor | None]
    ignoreCount: int
    condition: NotRequired[str | None]
    logMessage: NotRequired[str | None]
    printf: NotRequired[str | None]
    commands: NotRequired[str | None]
    access: NotRequired[BreakpointAccess | None]
    thread: NotRequired[int | None]
SessionState = Literal["starting", "idle", "executing", "running", "interrupting", "waiting", "ended", "failed"]
GraphEdgeKind = Literal["back", "cycle", "shared"]
GraphEdge = TypedDict("GraphEdge", {"from": str, "to": str, "label": str, "kind": NotRequired[GraphEdgeKind | None]})
GraphFieldPointer = Literal["node", "null", "dangling", "freed", "unfollowed"]
class GraphField(TypedDict):
    name: str
    value: str
    pointer: NotRequired[GraphFieldPointer | None]
class GraphNode(TypedDict):
    id: str
    address: NotRequired[str | None]
    type: str
    expression: NotRequired[str | None]
    fields: list[GraphField]
    moreFields: NotRequired[bool | None]
    variables: list[str]
PixelFormat = Literal["gray8", "gray16", "gray32f", "gray64f", "rgb565", "rgb8", "bgr8", "rgba8", "bgra8", "argb8", "bgrx8", "rgb32f", "rgba32f"]
DebuggerStatusConnection = Literal["launched", "attached", "core", "remote", "valgrind", "qemu"]
class DebuggerStatus(TypedDict):
    state: SessionState
    question: NotRequired[Question | None]
    target: StopTarget
    debuggerPid: int
    programPid: NotRequired[int | None]
    version: NotRequired[str | None]
    program: NotRequired[str | None]
    connection: NotRequired[DebuggerStatusConnection | None]
    recording: NotRequired[bool | None]
    lastActivity: str
    lastError: NotRequired[str | None]
    exitCode: NotRequired[int | None]
    signal: NotRequired[str | None]
    holder: NotRequired[Author | None]
    acting: NotRequired[Author | None]
    clients: list[Author]
StopMode = Literal["detach", "terminate", "kill"]
Format = Literal["hex", "decimal", "binary", "octal", "char"]
class Region(TypedDict):
    start: str
    end: str
    permissions: NotRequired[str | None]
    offset: NotRequired[str | None]
    path: NotRequired[str | None]
    section: NotRequired[str | None]
class Thread(TypedDict):
    id: int
    process: int
    tid: int
    name: NotRequired[str | None]
    selected: bool
    running: bool
    frame: NotRequired[Frame | None]
class FunctionInfo(TypedDict):
    name: str
    address: str
    size: NotRequired[int | None]
    unnamed: NotRequired[bool | None]
    original: NotRequired[str | None]
class Call(TypedDict):
    address: str
    function: NotRequired[FunctionInfo | None]
    text: str
    tail: NotRequired[bool | None]
ReferentKind = Literal["string", "symbol", "import"]
class Referent(TypedDict):
    address: str
    kind: ReferentKind
    text: str
class Instruction(TypedDict):
    address: str
    bytes: str
    text: str
    file: NotRequired[str | None]
    line: NotRequired[int | None]
    source: NotRequired[str | None]
    target: NotRequired[str | None]
    refers: NotRequired[Referent | None]
    variables: NotRequired[list[str] | None]
    comment: NotRequired[str | None]
BasicBlockExit = Literal["next", "jump", "branch", "table", "return", "tail", "stop", "unknown"]
class BasicBlock(TypedDict):
    start: str
    end: str
    successors: list[str]
    exit: BasicBlockExit
    leaves: NotRequired[str | None]
    instructions: NotRequired[list[Instruction] | None]
ProtectionName = Literal["pie", "nx", "relro", "canary", "fortify", "branches", "stripped"]
ProtectionState = Literal["yes", "partial", "no", "unknown"]
class Protection(TypedDict):
    name: ProtectionName
    state: ProtectionState
    detail: str
ReferenceKind = Literal["call", "jump", "data", "pointer"]
class Reference(TypedDict):
    address: str
    function: NotRequired[str | None]
    kind: ReferenceKind
    text: str
    target: str
class StringInfo(TypedDict):
    address: NotRequired[str | None]
    text: str
    length: int
    offset: int
    section: NotRequired[str | None]
class DecompiledLineRangesItem(TypedDict):
    start: str
    end: str
DecompiledTokenKind = Literal["function", "variable", "data", "string"]
class DecompiledToken(TypedDict):
    start: int
    text: str
    kind: DecompiledTokenKind
    address: NotRequired[str | None]
class DecompiledLine(TypedDict):
    text: str
    address: NotRequired[str | None]
    ranges: NotRequired[list[DecompiledLineRangesItem] | None]
    tokens: NotRequired[list[DecompiledToken] | None]
class Decompilation(TypedDict):
    function: FunctionInfo
    lines: list[DecompiledLine]
    index: NotRequired[int | None]
    warning: NotRequired[str | None]
class ChainLink(TypedDict):
    value: str
    region: NotRequired[str | None]
    symbol: NotRequired[str | None]
    code: NotRequired[bool | None]
ChunkState = Literal["used", "free", "corrupt"]
HeapChunkBin = Literal["tcache", "fast", "unsorted", "small", "large", "top"]
class HeapChunk(TypedDict):
    address: str
    size: int
    state: ChunkState
    bin: NotRequired[HeapChunkBin | None]
    arena: NotRequired[int | None]
    problem: NotRequired[str | None]
    preview: NotRequired[str | None]
class MemoryMatch(TypedDict):
    address: str
    region: str
    symbol: NotRequired[str | None]
    preview: str
PointerChainEnds = Literal["loop", "limit"]
class PointerChain(TypedDict):
    name: str
    address: NotRequired[str | None]
    marks: list[str]
    links: list[ChainLink]
    text: NotRequired[str | None]
    ends: NotRequired[PointerChainEnds | None]
class ChangedUnit(TypedDict):
    module: str
    isCode: bool
    left: list[int]
    right: list[int]
class Origin(TypedDict):
    module: str
    address: int
    hit: int
SymptomKind = Literal["output", "file", "exit"]
class Symptom(TypedDict):
    kind: SymptomKind
    name: NotRequired[str | None]
    line: NotRequired[int | None]
    left: str
    right: str
RelatedRole = Literal["allocated", "freed", "other-access", "waits"]
class Related(TypedDict):
    role: RelatedRole
    frame: Frame
    stack: NotRequired[list[Frame] | None]
    thread: NotRequired[int | None]
class Finding(TypedDict):
    kind: str
    summary: str
    frame: NotRequired[Frame | None]
    related: list[Related]
    ask: NotRequired[str | None]
    busy: NotRequired[int | None]
    period: NotRequired[int | None]
WaitKind = Literal["lock", "join", "wake-up", "call"]
class Wait(TypedDict):
    thread: int
    kind: WaitKind
    summary: str
    holder: NotRequired[int | None]
    deadlocked: bool
    frame: NotRequired[Frame | None]
BlockLinkShape = Literal["string", "sequence", "bits", "map"]
class BlockLink(TypedDict):
    blocks: NotRequired[list[str] | None]
    shape: NotRequired[BlockLinkShape | None]
    length: NotRequired[int | None]
    text: NotRequired[str | None]
TypeLayoutKind = Literal["signed", "unsigned", "char", "bool", "float", "pointer", "reference", "array", "struct", "union", "container", "opaque", "untyped"]
class TypeLayoutFieldsItem(TypedDict):
    name: str
    offset: int
    layout: int
    bits: NotRequired[list[int] | None]
class TypeLayout(TypedDict):
    kind: TypeLayoutKind
    name: str
    size: int
    polymorphic: NotRequired[bool | None]
    element: NotRequired[int | None]
    names: NotRequired[dict[str, str] | None]
    fields: NotRequired[list[TypeLayoutFieldsItem] | None]
class CaptureBlocksItem(TypedDict):
    address: str
    layout: int
    hex: str
    patchAt: NotRequired[int | None]
    links: NotRequired[dict[str, BlockLink] | None]
CapturedVariableRole = Literal["argument", "unborn", "declared", "initialised", "bound", "static", "global", "watch", "result"]
class CapturedVariable(TypedDict):
    name: str
    role: CapturedVariableRole
    block: str
    file: NotRequired[str | None]
    line: NotRequired[int | None]
class CaptureScopesItem(TypedDict):
    id: int
    function: str
    variables: list[CapturedVariable]
class Capture(TypedDict):
    layouts: dict[str, TypeLayout]
    blocks: dict[str, CaptureBlocksItem]
    dropped: list[str]
    mapped: NotRequired[list[list[str]] | None]
    truncated: NotRequired[bool | None]
    scopes: list[CaptureScopesItem]
    globals: NotRequired[list[CapturedVariable] | None]
    result: NotRequired[CapturedVariable | None]
class LoopFrameLoopsItem(TypedDict):
    line: int
    iteration: int
    counters: NotRequired[dict[str, str] | None]
class LoopFrame(Frame):
    loops: NotRequired[list[LoopFrameLoopsItem] | None]
class WalkEnd(TypedDict):
    exitCode: NotRequired[int | None]
    signal: NotRequired[str | None]
    interrupted: NotRequired[bool | None]
    frames: NotRequired[list[Frame] | None]
class WalkPosition(TypedDict):
    function: str
    file: str
    line: int
    depth: int
    outline: NotRequired[list[list[int]] | None]
WalkSampleVia = Literal["start", "line", "call", "return", "checkpoint", "end"]
class WalkSample(TypedDict):
    layouts: NotRequired[dict[str, TypeLayout] | None]
    blocks: NotRequired[dict[str, CaptureBlocksItem] | None]
    dropped: NotRequired[list[str] | None]
    mapped: NotRequired[NotRequired[list[list[str]] | None] | None]
    truncated: NotRequired[NotRequired[bool | None] | None]
    scopes: NotRequired[list[CaptureScopesItem] | None]
    globals: NotRequired[NotRequired[list[CapturedVariable] | None] | None]
    result: NotRequired[NotRequired[CapturedVariable | None] | None]
    via: WalkSampleVia
    coarse: bool
    midLine: NotRequired[bool | None]
    lapping: NotRequired[bool | None]
    position: NotRequired[WalkPosition | None]
    output: str
    pinned: NotRequired[list[str] | None]
    threads: NotRequired[int | None]
    stackPointer: NotRequired[str | None]
    end: NotRequired[WalkEnd | None]
WriteBy = Literal["program", "system", "debugger"]
class Write(TypedDict):
    by: WriteBy
    frame: Frame
    via: NotRequired[str | None]
    stack: list[Frame]
    thread: int
    old: str
    new: str
class Done(TypedDict): ...
class PingResult(TypedDict):
    ready: bool
    protocol: int
MethodsResultMethodsItemEffect = Literal["read", "action", "destructive"]
class MethodsResultMethodsItem(TypedDict):
    name: str
    summary: str
    effect: MethodsResultMethodsItemEffect
    params: dict[str, Any]
class MethodsResult(TypedDict):
    methods: list[MethodsResultMethodsItem]
class CancelResult(TypedDict):
    cancelled: bool
class SubscribeResult(TypedDict):
    seq: int
class StateResult(Stop):
    state: SessionState
    question: NotRequired[Question | None]
class CommandResult(TypedDict):
    output: str
    truncated: NotRequired[bool | None]
    timedOut: NotRequired[bool | None]
    interrupted: NotRequired[bool | None]
    stop: NotRequired[Stop | None]
    durationMs: float
    startOffset: NotRequired[int | None]
    endOffset: NotRequired[int | None]
class CompleteResult(TypedDict):
    completions: list[str]
    more: bool
class JournalResult(TypedDict):
    entries: list[JournalEntry]
    more: bool
    total: int
class TakeControlResult(TypedDict):
    holder: Author
class RecordResult(TypedDict):
    recording: bool
class SkipResult(TypedDict):
    output: str
class TraceResultHitsItem(TypedDict):
    hit: int
    thread: int
    frame: Frame
    values: dict[str, str]
class TraceResult(TypedDict):
    hits: list[TraceResultHitsItem]
    more: bool
    timedOut: NotRequired[bool | None]
    stop: Stop
WhyResultOrigin = Literal["start", "call", "mapping"]
class WhyResult(TypedDict):
    expression: str
    address: str
    value: str
    writes: list[Write]
    more: bool
    origin: NotRequired[WhyResultOrigin | None]
    warnings: NotRequired[list[str] | None]
    stop: NotRequired[Stop | None]
class BreakpointsResult(TypedDict):
    breakpoints: list[Breakpoint]
class RestoreBreakpointsResult(TypedDict):
    warnings: list[str]
class BacktraceResult(TypedDict):
    frames: list[Frame]
    more: bool
class LocalsResult(TypedDict):
    variables: list[Value]
    more: bool
class ChildrenResult(TypedDict):
    children: list[Value]
    more: bool
class RegistersResult(TypedDict):
    registers: list[Register]
    groups: list[str]
class ReadMemoryResultChunksItem(TypedDict):
    address: str
    length: int
    hex: NotRequired[str | None]
class ReadMemoryResult(TypedDict):
    address: str
    chunks: list[ReadMemoryResultChunksItem]
class WriteMemoryResult(TypedDict):
    address: str
    length: int
class MemoryMapResult(TypedDict):
    regions: list[Region]
class ThreadsResult(TypedDict):
    threads: list[Thread]
    more: bool
    total: int
class InferiorsResultProcessesItem(TypedDict):
    id: int
    pid: NotRequired[int | None]
    program: NotRequired[str | None]
    selected: bool
class InferiorsResult(TypedDict):
    processes: list[InferiorsResultProcessesItem]
class LibrariesResultLibrariesItem(TypedDict):
    path: str
    start: NotRequired[str | None]
    end: NotRequired[str | None]
    debugInfo: bool
class LibrariesResult(TypedDict):
    libraries: list[LibrariesResultLibrariesItem]
class SourceFilesResultMain(TypedDict):
    file: str
    line: int
class SourceFilesResult(TypedDict):
    files: list[str]
    more: bool
    main: NotRequired[SourceFilesResultMain | None]
class GraphResult(TypedDict):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    more: bool
    heapUnchecked: NotRequired[bool | None]
    root: NotRequired[GraphField | None]
class TableResultRowsItem(TypedDict):
    name: str
    cells: list[str]
class TableResult(TypedDict):
    columns: list[str]
    rows: list[TableResultRowsItem]
    totalRows: NotRequired[int | None]
    totalColumns: int
    rowStep: int
    columnStep: int
    more: bool
class ImageResult(TypedDict):
    address: str
    width: int
    height: int
    stride: int
    format: PixelFormat
    count: int
    data: str
    unreadable: list[int]
    more: bool
class TextResult(TypedDict):
    text: str
    total: NotRequired[int | None]
    next: int
    error: NotRequired[str | None]
    more: bool
class FindElementsResultMatchesItem(TypedDict):
    index: int
    element: Value
    path: NotRequired[str | None]
class FindElementsResult(TypedDict):
    matches: list[FindElementsResultMatchesItem]
    next: int
    partial: int
    more: bool
LayoutResultRowsItemKind = Literal["member", "base", "padding"]
class LayoutResultRowsItem(TypedDict):
    kind: LayoutResultRowsItemKind
    name: str
    type: NotRequired[str | None]
    depth: int
    offset: NotRequired[int | None]
    size: int
    bitOffset: NotRequired[int | None]
    bits: NotRequired[int | None]
class LayoutResult(TypedDict):
    type: str
    size: int
    alignment: NotRequired[int | None]
    padding: NotRequired[int | None]
    rows: list[LayoutResultRowsItem]
    note: NotRequired[str | None]
DeclarationsResultDeclarationsItemKind = Literal["type", "variable", "function", "member", "enumerator", "macro"]
class DeclarationsResultDeclarationsItem(TypedDict):
    kind: DeclarationsResultDeclarationsItemKind
    file: str
    line: int
    inner: NotRequired[str | None]
class DeclarationsResult(TypedDict):
    declarations: list[DeclarationsResultDeclarationsItem]
class WaitsResult(TypedDict):
    waits: list[Wait]
class ExamineResult(TypedDict):
    finding: NotRequired[Finding | None]
    report: NotRequired[str | None]
    checksLeaks: bool
class FunctionsResult(TypedDict):
    functions: list[FunctionInfo]
    more: bool
    total: int
    warning: NotRequired[str | None]
class DisassembleResult(TypedDict):
    function: NotRequired[FunctionInfo | None]
    instructions: list[Instruction]
    start: int
    more: bool
    total: int
    index: NotRequired[int | None]
LookupResultKind = Literal["function", "data", "unknown"]
class LookupResult(TypedDict):
    address: str
    name: NotRequired[str | None]
    offset: NotRequired[int | None]
    kind: LookupResultKind
    file: NotRequired[str | None]
    line: NotRequired[int | None]
    binary: NotRequired[str | None]
    comment: NotRequired[str | None]
class CallersResult(TypedDict):
    calls: list[Call]
    more: bool
    total: int
class CalleesResult(CallersResult): ...
class NameFunctionResult(FunctionInfo):
    warning: NotRequired[str | None]
class CommentResult(TypedDict):
    address: str
    warning: NotRequired[str | None]
class StringsResult(TypedDict):
    strings: list[StringInfo]
    more: bool
class XrefsResult(TypedDict):
    address: str
    name: NotRequired[str | None]
    references: list[Reference]
    more: bool
    warning: NotRequired[str | None]
class CfgResult(TypedDict):
    function: FunctionInfo
    blocks: list[BasicBlock]
class ProtectionsResult(TypedDict):
    binary: str
    protections: list[Protection]
class NameVariableResult(TypedDict):
    name: str
    warning: NotRequired[str | None]
class DecompiledResult(TypedDict):
    address: str
    function: FunctionInfo
    decompilation: NotRequired[Decompilation | None]
    job: NotRequired[str | None]
class HeapResultUsed(TypedDict):
    chunks: int
    bytes: int
class HeapResult(TypedDict):
    chunks: list[HeapChunk]
    more: bool
    total: int
    used: HeapResultUsed
    free: HeapResultUsed
    corrupt: NotRequired[HeapChunk | None]
    warnings: list[str]
class PointersResult(TypedDict):
    chains: list[PointerChain]
    more: bool
class SearchMemoryResult(TypedDict):
    matches: list[MemoryMatch]
    more: bool
    warnings: list[str]
class CaptureResult(Capture):
    frames: list[Frame]
    errors: dict[str, str]
class FlowResult(TypedDict):
    lines: list[int]
    index: int
class WalkToResult(TypedDict):
    stack: list[LoopFrame]
    checkpointHits: NotRequired[int | None]
    optimised: NotRequired[bool | None]
    sample: NotRequired[WalkSample | None]
    end: NotRequired[WalkEnd | None]
class WalkOnResult(TypedDict):
    samples: list[WalkSample]
class ExplainResultOrigins(TypedDict):
    left: Origin
    right: Origin
class ExplainResultBranch(TypedDict):
    cures: bool
    then: ChangedUnit
class ExplainResult(TypedDict):
    runs: int
    same: NotRequired[bool | None]
    symptom: NotRequired[Symptom | None]
    cause: NotRequired[list[ChangedUnit] | None]
    narrowed: NotRequired[list[ChangedUnit] | None]
    resized: NotRequired[list[ChangedUnit] | None]
    helpers: NotRequired[list[ChangedUnit] | None]
    misfits: NotRequired[list[ChangedUnit] | None]
    companions: NotRequired[list[ChangedUnit] | None]
    remaining: NotRequired[Symptom | None]
    ranked: NotRequired[list[ChangedUnit] | None]
    functions: NotRequired[int | None]
    changed: NotRequired[list[ChangedUnit] | None]
    origins: NotRequired[ExplainResultOrigins | None]
    branch: NotRequired[ExplainResultBranch | None]
    obstacle: NotRequired[str | None]
class ObserveResult(TypedDict):
    end: str
    texts: dict[str, str]
    seconds: float
class LinesAtResult(TypedDict):
    places: list[Frame]
class StateEvent(TypedDict):
    state: SessionState
    question: NotRequired[Question | None]
    event: Literal["state"]
class RunningEvent(TypedDict):
    author: Author
    event: Literal["running"]
class StoppedEvent(Stop):
    event: Literal["stopped"]
class ExitedEvent(Stop):
    event: Literal["exited"]
class SelectedEvent(TypedDict):
    frame: NotRequired[Frame | None]
    thread: NotRequired[int | None]
    event: Literal["selected"]
ChangedEventWhat = Literal["values", "symbols", "annotations", "recording"]
class ChangedEvent(TypedDict):
    what: ChangedEventWhat
    event: Literal["changed"]
class BreakpointsEvent(TypedDict):
    breakpoints: list[Breakpoint]
    event: Literal["breakpoints"]
class LogEvent(TypedDict):
    breakpoint: int
    text: str
    event: Literal["log"]
class CommandEvent(TypedDict):
    entry: JournalEntry
    event: Literal["command"]
class ControlEvent(TypedDict):
    holder: NotRequired[Author | None]
    event: Literal["control"]
class ClientsEvent(TypedDict):
    clients: list[Author]
    event: Literal["clients"]
class GapEvent(TypedDict):
    missed: int
    event: Literal["gap"]
Event = StateEvent | RunningEvent | StoppedEvent | ExitedEvent | SelectedEvent | ChangedEvent | BreakpointsEvent | LogEvent | CommandEvent | ControlEvent | ClientsEvent | GapEvent
REMEDY_HINTS: dict[Remedy, str]
NOT_OWN_SOURCE: str
NOT_OWN_LIBRARY: str
QUESTION_PROMPTS: dict[QuestionCause, str]
PIXEL_BYTES: dict[PixelFormat, int]
CRASH_SIGNALS: list[str]
