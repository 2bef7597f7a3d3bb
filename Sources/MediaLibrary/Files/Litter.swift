import HearthBase

/// The files and folders that systems and programs leave for themselves. Any other name may begin with a dot, as
/// "...And Justice for All" and ".38 Special" do.
enum Litter {
    private static let names: Set = [
        // macOS, and servers that serve it
        ".ds_store", ".localized", ".spotlight-v100", ".fseventsd", ".temporaryitems", ".documentrevisions-v100",
        ".appledouble", ".appledb", ".appledesktop", ".apdisk", ".volumeicon.icns", ".mobilebackups", "__macosx",
        // Windows and Linux
        "$recycle.bin", "system volume information", "lost+found", ".directory", ".cache", ".config", ".local", ".ssh",
        ".gnupg", ".mozilla", ".var", ".thumbnails", ".thumbs", ".nomedia", ".hidden", ".git", ".svn", ".hg",
        // File servers and their snapshots
        "@eadir", "#recycle", "@recycle", "#snapshot", ".recycle", ".snapshot", ".snapshots", ".zfs", ".streams",
        ".wdmc",
        // Programs that copy or catalogue
        ".stfolder", ".stversions", ".sync", ".dropbox", ".dropbox.cache", ".dtrash", ".picasaoriginals", ".actors",
        ".grab", ".hearthcast",
    ]
    /// Resource forks, bins, QNAP's thumbnails, and files that are on their way in or out.
    private static let beginnings = [
        "._", ".trash", ".com.apple.", ".@__", ".syncthing.", ".pending-", ".fuse_hidden", ".nfs0", ".~", ".tmp",
    ]
    private static let signsOfHome: Set = [".profile", ".bashrc", ".bash_profile", ".zshrc", ".CFUserTextEncoding"]

    static func includes(_ name: String) -> Bool {
        guard let first = name.utf8.first, ".$@#_Sl".utf8.contains(first) else { return false }
        let lower = name.lowercasedASCII
        return names.contains(lower) || beginnings.contains(where: lower.hasPrefix)
    }

    /// In someone's home folder, every name with a dot before it is a program's.
    static func isSignOfHome(_ name: String) -> Bool { signsOfHome.contains(name) }
}
