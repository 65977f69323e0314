//! Messages between the page and its workers.
//!
//! A message is `{ id, body, files, texts }`. Files and finished scans ride beside the body as JavaScript values, so the
//! page never copies them into its own memory. Workers keep only packs and caches, and can be replaced at any time.

use crate::authoring::Trial;
use crate::catalogue::{Article, Listing};
use crate::excerpt::{Excerpt, Wish};
use crate::import::{ImportSummary, PackSource};
use crate::lang::Lang;
use crate::merge::{Override, Policy, Update};
use crate::report::{Form, Outcome};
use crate::rules::{Problem, RuleFile};
use crate::scan::Part;
use crate::text::Period;
use crate::viewer::{Filter, ShownLine};
use serde::{Deserialize, Serialize};

/// A compressed file up to this size is kept unpacked for the viewer. A larger one is unpacked again for each jump.
pub const LARGEST_UNPACKED: u64 = 128 * 1024 * 1024;

/// The media types of the empty files that stand in for what a dropped folder did not give.
pub const UNREADABLE_TYPE: &str = "application/x-whyfail-unreadable";
pub const EMPTY_FOLDER_TYPE: &str = "application/x-whyfail-empty-folder";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Request {
    /// Replaces the packs laid over the built-in rules.
    UsePacks(Vec<PackSource>),
    /// Reads the files as one pack, and validates it against those in use.
    ReadPack {
        root: String,
        names: Vec<String>,
        keep_loose: bool,
    },
    UpdatePack {
        earlier: PackSource,
        later: PackSource,
        policy: Policy,
    },
    /// Answers with one text for each file: its scans.
    Scan {
        names: Vec<String>,
        part: Option<Part>,
        period: Period,
    },
    /// Joins the texts of one file's parts.
    JoinParts,
    /// Takes the files of these names, and compares with them from now on. With none, it compares no more.
    UseBaseline(Vec<String>),
    /// Takes all files and their texts.
    Diagnose {
        lang: Lang,
        each: bool,
    },
    /// Diagnoses as above, and answers with the result as a text.
    Share {
        lang: Lang,
        each: bool,
        form: Form,
        redact: bool,
    },
    /// Takes the same.
    Excerpt {
        lang: Lang,
        redact: bool,
        wish: Wish,
    },
    /// Makes packs fit to leave the page: their samples redacted, and one for each name.
    Publish(Vec<PackSource>),
    /// Whether a pack in use refers to the rule of this file.
    IsReferredTo(RuleFile),
    /// Takes the file and its text, and makes this member of it the one that the viewer reads.
    View {
        name: String,
        member: usize,
    },
    Lines {
        numbers: Vec<u64>,
        filter: Filter,
    },
    /// Answers with these lines, whole, as a text; with none if they are over `MOST_COPIED_BYTES`.
    Copy(Vec<u64>),
    /// Searches for a moment from this segment on.
    Search {
        from: usize,
        filter: Filter,
    },
    Catalogue {
        query: String,
        lang: Lang,
    },
    Article {
        id: String,
        lang: Lang,
    },
    ProposeRule {
        line: String,
        seed: u32,
    },
    /// Tries the rule on the viewed file, around this line.
    TryRule {
        file: RuleFile,
        /// The name of the saved rule that it is to replace.
        edited: Option<String>,
        line: Option<u64>,
        lang: Lang,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Response {
    /// The worker's first message; it hears nothing sent earlier.
    Ready,
    /// Bytes of the given files read since the last such message. The answer is still to come.
    Progress(u64),
    Failed(String),
    /// `context_only` for a compressed file that is too large to search.
    Viewing {
        context_only: bool,
    },
    /// For each pack, what it holds or why it was refused.
    Packs(Vec<Result<PackInfo, Vec<Problem>>>),
    Pack(Result<(PackSource, Option<ImportSummary>), Vec<Problem>>),
    /// For each file, its members.
    Scanned(Vec<Vec<MemberInfo>>),
    Diagnosed(Box<Outcome>),
    Shared {
        redacted: usize,
    },
    Excerpted(Excerpt),
    BaselineRead {
        has_lines: bool,
    },
    Updated(Result<Update, Problem>),
    Published(Vec<PackSource>),
    ReferredTo(bool),
    Copied,
    Lines(Vec<ShownLine>),
    Found {
        lines: Vec<u64>,
        next: Option<usize>,
    },
    Listings(Vec<Listing>),
    Article(Option<Box<Article>>),
    Draft {
        name: String,
        text: String,
    },
    Tried(Trial),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PackInfo {
    pub version: String,
    pub rules: usize,
    pub overrides: Vec<Override>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MemberInfo {
    pub name: String,
    pub lines: u64,
    pub bytes: u64,
}
