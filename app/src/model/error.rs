//! Everything that can go wrong, each with its HTTP status, its public code and its Fluent message.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{LaneId, Language, MessageArgs, RunId, Tool, Unsaved, named, shortened};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Messages quote bad input, which can be of any length.
const MAX_QUOTED_CHARS: usize = 1000;

macro_rules! errors {
    ($($variant:ident $({ $($field:ident: $type:ty),+ })? => $status:literal $code:literal $key:literal,)+) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Error {
            $($variant $({ $($field: $type),+ })?,)+
        }

        impl From<Error> for Problem {
            // The WASM then keeps only the errors that it raises itself.
            #[cfg_attr(target_arch = "wasm32", inline(always))]
            fn from(error: Error) -> Self {
                match error {
                    $(Error::$variant $({ $($field),+ })? => Self {
                        status: $status,
                        code: $code.into(),
                        key: $key.into(),
                        args: vec![$($((stringify!($field).into(), shortened(&$field.to_string(), MAX_QUOTED_CHARS))),+)?],
                    },)+
                }
            }
        }
    };
}

errors! {
    BadRequest { detail: String } => 400 "EBADREQUEST" "error-request",
    BodyTooLarge { limit: usize } => 413 "ETOOLARGE" "error-too-large",
    Unauthorized => 401 "EUNAUTHORIZED" "error-unauthorized",
    OutOfScope => 403 "EFORBIDDEN" "error-scope",
    BadHost { host: String } => 403 "EFORBIDDEN" "error-host",
    BadOrigin { origin: String } => 403 "EFORBIDDEN" "error-origin",
    NoSuchRoute => 404 "ENOTFOUND" "error-no-route",
    BadMethod => 405 "EBADMETHOD" "error-method",
    NoSuchLane { id: LaneId } => 404 "ENOTFOUND" "error-no-lane",
    NoSuchRun { id: RunId } => 404 "ENOTFOUND" "error-no-run",
    NotInTrash { id: LaneId } => 404 "ENOTFOUND" "error-not-in-trash",

    BadCwd { fault: PathFault, path: String } => 400 "EBADCWD" "error-path",
    BadRepo { fault: PathFault, path: String } => 400 "EBADREPO" "error-path",
    NotARepo { path: String, detail: String } => 400 "EBADREPO" "error-not-a-repo",
    NoCommits { path: String } => 400 "EBADREPO" "error-no-commits",
    BadBranch { branch: String } => 400 "EBADBRANCH" "error-branch",
    BranchTaken { branch: String, existing: String } => 400 "EBADBRANCH" "error-branch-taken",
    BadBase { base: String } => 400 "EBADBASE" "error-base",
    BadTitle { limit: usize } => 400 "EBADTITLE" "error-title",
    BadTool { value: String, choices: String } => 400 "EBADTOOL" "error-tool",
    BadPipeline { value: String, choices: String } => 400 "EBADPIPELINE" "error-pipeline",
    BadSettings { path: String, line: usize, detail: String } => 400 "EBADPIPELINE" "error-config",
    SettingsNotUtf8 { path: String, line: usize } => 400 "EBADPIPELINE" "error-config-encoding",
    DropBoxClosed => 503 "ENOSERVER" "error-drop-box",
    BadStage { value: String, choices: String } => 400 "EBADSTAGE" "error-stage",
    BeingCreated { id: LaneId } => 409 "ECREATING" "error-being-created",
    ToolMismatch { title: String, tool: &'static str } => 409 "ETOOLMISMATCH" "error-tool-mismatch",

    Unsaved { work: UnsavedWork } => 409 "EUNSAVED" "error-unsaved",
    HoldsLane { title: String } => 409 "EINUSE" "error-holds-lane",
    BranchInUse { branch: String, path: String } => 409 "EINUSE" "error-branch-in-use",
    PartlyDeleted => 409 "EDELETED" "error-partly-deleted",
    RestoreBlocked { path: String } => 409 "EINUSE" "error-restore-blocked",

    BadModel { value: String } => 400 "EBADMODEL" "error-model",
    BadEffort { value: String, choices: String } => 400 "EBADEFFORT" "error-effort",
    BadPermission { value: String, choices: String } => 400 "EBADPERMISSION" "error-permission",
    BadSandbox { value: String, choices: String } => 400 "EBADSANDBOX" "error-sandbox",
    BadApproval { value: String, choices: String } => 400 "EBADAPPROVAL" "error-approval",
    BadSession { value: String } => 400 "EBADSESSION" "error-session",
    NoSession => 400 "EBADSESSION" "error-no-session",
    PromptTooLong { bytes: usize, limit: usize } => 400 "EBADPROMPT" "error-prompt-long",
    PromptHasNul => 400 "EBADPROMPT" "error-prompt-nul",
    NoBinary { tool: &'static str, binary: String, install: &'static str } => 400 "ENOBINARY" "error-no-binary",
    AlreadyRunning => 409 "ERUNNING" "error-running",
    StaleRequest => 409 "ESTALE" "error-stale",
    BadChoice { value: String } => 400 "EBADCHOICE" "error-choice",
    AnswerUnconfirmed => 409 "EUNCONFIRMED" "error-unconfirmed",
    EmptyMessage => 400 "EBADMESSAGE" "error-message-empty",
    MessageTooLong { bytes: usize, limit: usize } => 400 "EBADMESSAGE" "error-message-long",
    BadImage => 400 "EBADIMAGE" "error-image",
    TooManyImages { limit: usize } => 400 "EBADIMAGE" "error-images",
    NoSuchImage { name: String } => 404 "ENOTFOUND" "error-no-image",
    BadSubscription => 400 "EBADPUSH" "error-subscription",
    TooManySubscriptions { limit: u64 } => 400 "EBADPUSH" "error-subscriptions",
    QueueFull { limit: u64 } => 409 "EQUEUEFULL" "error-queue-full",
    NoSuchMessage => 404 "ENOTFOUND" "error-no-message",
    MessageInFlight => 409 "ESTALE" "error-message-in-flight",
    NotDelivered => 409 "EUNCONFIRMED" "error-not-delivered",
    WaitTimedOut { seconds: u64 } => 408 "ETIMEOUT" "error-wait-timeout",
    NotRunning => 409 "ENOTRUNNING" "error-not-running",

    NotInGit { path: String } => 400 "ENOTGIT" "error-not-in-git",
    NoSuchVersion => 404 "ENOTFOUND" "error-no-version-of-files",
    NoSuchCheckpoint => 404 "ENOTFOUND" "error-no-checkpoint",
    NoSuchLine { path: String, line: u32 } => 400 "EBADLINE" "error-no-line",
    BadComment { limit: usize } => 400 "EBADCOMMENT" "error-comment",
    TooManyComments { limit: u64 } => 400 "EBADCOMMENT" "error-comments",
    RepositoryInTheWay { path: String } => 409 "EDIRTY" "error-repository-in-the-way",
    AgentIsWorking => 409 "EWORKING" "error-agent-working",
    GitIsBusy { path: String } => 409 "EDIRTY" "error-git-busy",
    BadCommitMessage => 400 "EBADMESSAGE" "error-commit-message",
    BadStrategy { value: String, choices: String } => 400 "EBADSTRATEGY" "error-strategy",
    NothingToLand => 409 "ENOCHANGES" "error-nothing-to-land",
    BaseIsNoBranch { base: String } => 400 "EBADBASE" "error-base-no-branch",
    Conflict { paths: Names } => 409 "ECONFLICT" "error-conflict",
    Dirty { directory: String, paths: Names } => 409 "EDIRTY" "error-dirty",
    Unresolved { paths: Names } => 409 "ECONFLICT" "error-unresolved",
    MarkersLeft { path: String } => 409 "ECONFLICT" "error-markers-left",
    ConflictNameIsNoText { path: String } => 409 "ECONFLICT" "error-conflict-name",
    NoSuchConflict { path: String } => 404 "ENOTFOUND" "error-no-conflict",
    BadSide { value: String, choices: String } => 400 "EBADREQUEST" "error-choice-of",
    BadLargeFiles { value: String, choices: String } => 400 "EBADREQUEST" "error-choice-of",
    LargeFilesUndecided { paths: Names } => 409 "ELARGE" "error-large-files",
    PrivateFilesCommitted { paths: Names } => 409 "EPRIVATE" "error-private-files",
    HookAddedFiles { paths: Names } => 409 "EPRIVATE" "error-hook-added-files",
    SubmoduleUnpushed { paths: Names } => 409 "ESUBMODULE" "error-submodule-unpushed",
    NoSuchBase { base: String } => 400 "EBADBASE" "error-no-base",
    BaseIsOwnBranch { base: String } => 400 "EBADBASE" "error-base-own-branch",
    BaseIsGone { base: String } => 400 "EBADBASE" "error-base-gone",
    BaseIsBehind { base: String, remote: String } => 409 "EBEHIND" "error-base-behind",
    UnknownWork { base: String } => 409 "EUNKNOWNWORK" "error-unknown-work",
    RepositoryGone { path: String } => 400 "ENOTGIT" "error-repository-gone",
    GitIsRunning { path: String } => 409 "EDIRTY" "error-git-running",
    CheckoutChanged { path: String } => 409 "ESTALE" "error-checkout-changed",
    CheckoutMovedOn => 409 "EMOVED" "error-checkout-moved-on",
    Unwritable { path: String, detail: String } => 409 "EUNWRITABLE" "error-unwritable",
    SigningFailed { detail: String } => 500 "EPROGRAM" "error-signing",
    BaseMoved => 409 "ESTALE" "error-base-moved",
    HooksChanged { paths: Names } => 409 "EHOOKS" "error-hooks-changed",
    DriversChanged { paths: Names } => 409 "EHOOKS" "error-drivers-changed",
    NotAWorktree => 400 "EBADBASE" "error-not-a-worktree",
    Detached => 409 "EBADBRANCH" "error-detached",
    NoRemote => 409 "ENOREMOTE" "error-no-remote",
    NoSuchBranch { branch: String } => 400 "EBADBRANCH" "error-no-branch",
    BranchIsOut { branch: String, path: String } => 400 "EBADBRANCH" "error-branch-is-out",
    StaleSettings => 409 "ESTALE" "error-stale-settings",
    NotTrusted => 409 "EUNTRUSTED" "error-not-trusted",
    GatesOpen { stages: Names } => 409 "EGATE" "error-gates-open",
    GatesDropped { stages: Names } => 409 "EGATE" "error-gates-dropped",
    FailsWhenMerged { stage: String, detail: String } => 409 "EGATE" "error-fails-when-merged",
    FailsWithoutLargeFiles { stage: String, paths: Names, detail: String } => 409 "EGATE" "error-fails-without-large",
    NoSuchGate { value: String, choices: String } => 400 "EBADSTAGE" "error-no-gate",
    GateIsRunning => 409 "ERUNNING" "error-gate-running",
    GateStopped => 409 "ESTALE" "error-gate-stopped",
    FilesMoved => 409 "ESTALE" "error-files-moved",
    FilesKeepMoving => 409 "ESTALE" "error-files-keep-moving",
    NothingToReview => 409 "ENOCHANGES" "error-nothing-to-review",
    TooLargeToReview { limit: usize } => 400 "ETOOLARGE" "error-too-large-to-review",
    NoVerdict { tool: &'static str } => 500 "EPROGRAM" "error-no-verdict",
    BadCostLimit => 400 "EBADLIMIT" "error-cost-limit",
    NoGates => 409 "EGATE" "error-no-gates",
    BadRace => 400 "EBADRACE" "error-race",
    NoPrompt => 400 "EBADPROMPT" "error-no-prompt",
    NoSuchRace => 404 "ENOTFOUND" "error-no-race",
    NotLimited => 409 "ENOTLIMITED" "error-not-limited",
    BadDelay => 400 "EBADDELAY" "error-delay",
    TimedOut { program: &'static str, seconds: u64 } => 500 "EPROGRAM" "error-timed-out",
    TooMuchOutput { program: &'static str, limit: usize } => 500 "EPROGRAM" "error-too-much-output",
    Cancelled => 409 "ECANCELLED" "error-cancelled",

    NoSuchSession { id: String } => 404 "ENOTFOUND" "error-no-such-session",
    TranscriptGone => 404 "ENOTFOUND" "error-transcript-gone",
    BadZone { value: String } => 400 "EBADZONE" "error-zone",
    BadDay { value: String } => 400 "EBADDAY" "error-day",
    BadDimension { value: String, choices: String } => 400 "EBADREQUEST" "error-dimension",
    BadPrice => 400 "EBADPRICE" "error-price",
    AmbiguousPrice { value: String } => 400 "EBADPRICE" "error-price-ambiguous",
    PriceInConfig { model: String } => 400 "EBADPRICE" "error-price-in-config",
    NewerData { path: String } => 500 "EINTERNAL" "error-newer-data",
    DamagedData { path: String } => 500 "EINTERNAL" "error-damaged-data",

    BadConfig { path: String, line: usize, detail: String } => 400 "EBADCONFIG" "error-config",
    ConfigNotUtf8 { path: String, line: usize } => 400 "EBADCONFIG" "error-config-encoding",
    FileTooLarge { path: String, limit: u64 } => 400 "EBADCONFIG" "error-file-large",
    RefusedArgument { path: String, line: usize, tool: Tool, argument: String } => 400 "EBADCONFIG" "error-config-argument",
    HomeInUse { path: String } => 409 "EINUSE" "error-home-in-use",
    HomeTooLong { path: String } => 400 "EBADCONFIG" "error-home-long",
    NoHome => 400 "EBADCONFIG" "error-no-home",
    CannotListen { address: String, detail: String } => 500 "EINTERNAL" "error-listen",
    NoServer => 503 "ENOSERVER" "error-no-server",
    Sandboxed => 503 "ENOSERVER" "error-sandboxed",
    NoRemoteAddress => 400 "EBADCONFIG" "error-no-remote-address",
    NoLaneMatches { name: String } => 404 "ENOTFOUND" "error-no-lane-matches",
    AmbiguousLane { name: String, choices: String } => 400 "EBADREQUEST" "error-ambiguous-lane",
    ProgramMissing { program: &'static str } => 500 "ENOPROGRAM" "error-no-program",
    ProgramTooOld { program: &'static str, found: String, oldest: String } => 500 "ENOPROGRAM" "error-old-program",
    NoVersion { path: String } => 500 "EPROGRAM" "error-no-version",
    ProgramFailed { program: &'static str, detail: String } => 500 "EPROGRAM" "error-program",
    File { path: String, detail: String } => 500 "EINTERNAL" "error-file",
    Database { detail: String } => 500 "EINTERNAL" "error-database",
    Internal { detail: String } => 500 "EINTERNAL" "error-internal",
    Unreachable => 503 "ENOSERVER" "error-unreachable",
}

named! {
    /// Why a path is no usable directory.
    PathFault {
        Empty = "empty",
        Relative = "relative",
        Missing = "missing",
        NotDirectory = "file",
        Denied = "denied",
        Malformed = "malformed",
        InTrash = "trash",
    }
}

/// Files or commits, of which a message names the first few.
#[derive(Clone, Debug, PartialEq)]
pub struct Names(pub Vec<String>);

impl fmt::Display for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMED: usize = 10;
        f.write_str(&self.0[..self.0.len().min(NAMED)].join(", "))?;
        match self.0.len().saturating_sub(NAMED) {
            0 => Ok(()),
            more => write!(f, " (+{more})"),
        }
    }
}

/// The items that block a removal.
#[derive(Clone, Debug, PartialEq)]
pub struct UnsavedWork(pub Vec<Unsaved>);

impl fmt::Display for UnsavedWork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Names(self.0.iter().map(|item| item.name.clone()).collect()).fmt(f)
    }
}

/// An [`Error`] on its way to a reader, who words it in their own language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Problem {
    pub status: u16,
    pub code: String,
    key: String,
    args: Vec<(String, String)>,
}

impl Problem {
    pub fn json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn message(&self, language: Language) -> String {
        let args: MessageArgs = self.args.iter().cloned().map(|(name, value)| (name.into(), value.into())).collect();
        language.message(&self.key, &args)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Problem::from(self.clone()).message(Language::English))
    }
}

impl Error {
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::Internal { detail: cause.to_string() }
    }
}
