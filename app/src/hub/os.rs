//! The process table. Whatever differs between Linux and macOS is here.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustix::process::Pid;
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::model::Leftover;

/// One that every installation of the system has.
pub const UTF8_LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// Makes this process the parent of its orphaned descendants, so that [`descendants`] finds those that daemonised.
/// macOS has no such call.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Lowers the priority of this thread, and of those that it starts. On macOS the same call would lower the process's.
pub fn yield_to_others() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

/// How many directories may be watched for changes. Linux shares a limit among the user's programs; macOS has none.
pub fn spare_watches() -> usize {
    let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok();
    limit.and_then(|limit| limit.trim().parse::<usize>().ok()).map_or(100_000, |limit| limit / 4)
}

/// Whether a copy of this file in that directory would share its data, and so take neither time nor space.
#[cfg(target_os = "linux")]
pub fn can_clone(file: &Path, directory: &Path) -> bool {
    let Ok(original) = std::fs::File::open(file) else { return false };
    let Ok(copy) = tempfile::tempfile_in(directory) else { return false };
    rustix::fs::ioctl_ficlone(copy, original).is_ok()
}

/// APFS shares the data of any copy within one volume.
#[cfg(not(target_os = "linux"))]
pub fn can_clone(file: &Path, directory: &Path) -> bool {
    let device = |path: &Path| path.metadata().ok().map(|found| std::os::unix::fs::MetadataExt::dev(&found));
    device(file) == device(directory)
}

/// Every live process below this one.
pub fn descendants() -> Vec<Pid> {
    let Some(system) = processes(ProcessRefreshKind::nothing()) else { return Vec::new() };
    let mut family = vec![sysinfo::Pid::from_u32(std::process::id())];
    let mut visited = 0;
    while let Some(&parent) = family.get(visited) {
        let children = system.processes().values().filter(|process| process.parent() == Some(parent));
        family.extend(children.filter(|child| child.status() != ProcessStatus::Zombie).map(|child| child.pid()));
        visited += 1;
    }
    family[1..].iter().filter_map(|pid| Pid::from_raw(pid.as_u32() as i32)).collect()
}

/// The processes whose working directory is inside `directory`, but for this one's own calls to git.
pub fn working_in(directory: &Path) -> Vec<Leftover> {
    let Some(system) = processes(ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always)) else { return Vec::new() };
    let own = Some(sysinfo::Pid::from_u32(std::process::id()));
    let others = system.processes().values().filter(|process| process.parent() != own);
    let inside = others.filter(|process| process.cwd().is_some_and(|cwd| cwd.starts_with(directory)));
    inside
        .map(|process| Leftover { pid: process.pid().as_u32(), name: process.name().to_string_lossy().into() })
        .collect()
}

/// Every process, with its arguments.
pub fn command_lines() -> Vec<(Pid, Vec<OsString>)> {
    let Some(system) = processes(ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always)) else { return Vec::new() };
    let all = system.processes().values();
    all.filter_map(|process| Some((Pid::from_raw(process.pid().as_u32() as i32)?, process.cmd().to_vec()))).collect()
}

/// The working directory and the arguments of each process of one program.
pub fn calls_of(program: &str) -> Vec<(PathBuf, Vec<OsString>)> {
    let Some(mut system) = processes(ProcessRefreshKind::nothing()) else { return Vec::new() };
    let pids: Vec<_> = system.processes_by_exact_name(program.as_ref()).map(|process| process.pid()).collect();
    let details = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always).with_cwd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), true, details.without_tasks());
    let calls = pids.iter().filter_map(|pid| system.process(*pid));
    calls.filter_map(|process| Some((process.cwd()?.into(), process.cmd().to_vec()))).collect()
}

fn processes(details: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
    Some(system)
}
