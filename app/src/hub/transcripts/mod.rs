//! The tools' transcripts as files: finding them, and reading their lines. They are never written.

mod lines;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::thread::ScopedJoinHandle;
use std::time::{SystemTime, UNIX_EPOCH};

use walkdir::WalkDir;

pub use self::lines::{Line, Lines, Unreadable};
use super::config::Config;
use super::environment;
use crate::model::Tool;

/// Where a tool keeps its files.
#[derive(Clone, PartialEq)]
pub struct Root {
    pub tool: Tool,
    pub data: PathBuf,
}

#[derive(Clone)]
pub struct Transcript {
    pub tool: Tool,
    /// Stays the same when the tool archives or compresses the file.
    pub name: String,
    pub path: PathBuf,
    pub length: u64,
    /// In nanoseconds since 1970.
    pub modified: i64,
    pub created: Option<SystemTime>,
}

pub fn roots(config: &Config) -> Vec<Root> {
    let root = |tool: &Tool| {
        let mut env = environment::own();
        env.extend(config.tool(*tool).env);
        Root { tool: *tool, data: tool.data_dir(&env) }
    };
    Tool::ALL.iter().map(root).collect()
}

impl Root {
    pub fn places(&self) -> impl Iterator<Item = PathBuf> {
        self.tool.transcript_places().iter().map(|place| self.data.join(place))
    }

    /// The transcript at this path, if that is one.
    pub fn transcript(&self, path: &Path) -> Option<Transcript> {
        let relative = path.to_str()?.strip_prefix(self.data.to_str()?)?.trim_start_matches('/');
        let name = self.tool.transcript_name(relative.strip_suffix(".zst").unwrap_or(relative))?;
        let file = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let modified = file.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as i64;
        let name = format!("{}/{name}", self.tool);
        Some(Transcript {
            tool: self.tool,
            name,
            path: path.into(),
            length: file.len(),
            modified,
            created: file.created().ok(),
        })
    }
}

/// Every transcript. Of a file that is there twice, as while it is being compressed, the plain one.
pub fn find_all(roots: &[Root]) -> Vec<Transcript> {
    let in_root = |root: &Root| {
        let entries = root.places().flat_map(|place| WalkDir::new(place).follow_links(true)).flatten();
        entries.filter(|entry| !entry.file_type().is_dir()).filter_map(|entry| root.transcript(entry.path())).collect()
    };
    let mut found: Vec<Transcript> = std::thread::scope(|scope| {
        let walks: Vec<ScopedJoinHandle<Vec<_>>> = roots.iter().map(|root| scope.spawn(|| in_root(root))).collect();
        walks.into_iter().flat_map(|walk| walk.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
    });
    found.sort_by_key(|transcript| is_compressed(&transcript.path));
    let mut names = HashSet::with_capacity(found.len());
    found.retain(|transcript| names.insert(transcript.name.clone()));
    found
}

pub fn is_compressed(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".zst")
}

/// A transcript's bytes from an offset on. In a compressed one, offsets count the bytes that it unpacks to.
pub fn open(path: &Path, offset: u64) -> io::Result<Box<dyn Read>> {
    let mut file = File::open(path)?;
    if !is_compressed(path) {
        file.seek(SeekFrom::Start(offset))?;
        return Ok(Box::new(file));
    }
    let mut unpacked = zstd::Decoder::new(file)?;
    io::copy(&mut unpacked.by_ref().take(offset), &mut io::sink())?;
    Ok(Box::new(unpacked))
}

/// How far a transcript has been read, and its last bytes up to there, which show whether it has only grown since.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bookmark {
    pub offset: u64,
    last_bytes: Vec<u8>,
}

impl Bookmark {
    /// The lines after the bookmark. If the file has been rewritten, the bookmark goes back to its start.
    pub fn resume(&mut self, path: &Path) -> io::Result<Lines> {
        let (mut bytes, mut found) = (open(path, self.offset - self.last_bytes.len() as u64)?, Vec::new());
        bytes.by_ref().take(self.last_bytes.len() as u64).read_to_end(&mut found)?;
        if found != self.last_bytes {
            (*self, bytes) = (Self::default(), open(path, 0)?);
        }
        Ok(Lines::new(bytes, self.clone()))
    }
}
