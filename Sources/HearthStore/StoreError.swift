import CSQLite

/// Why a database could not be opened, read or written, in words that tell a user what to do.
package struct StoreError: Error, Equatable, CustomStringConvertible {
    package enum Cause: Sendable {
        /// A later version of the program wrote the file.
        case newer
        /// The file or its folder cannot be opened or written, usually for lack of permission.
        case inaccessible
        case damaged
        case diskFull
        /// Another process held the write lock for too long.
        case busy
        /// A UNIQUE, CHECK or similar constraint refused a change.
        case constraint
        case other
    }

    package let cause: Cause
    package let path: String
    package let detail: String

    package var description: String {
        switch cause {
        case .newer:
            "\(path) was written by a newer version of Hearthcast (\(detail)) and was left unchanged. "
                + "Upgrade, or choose another folder with --state-dir."
        case .inaccessible:
            "Cannot use \(path): \(detail). Check its owner and permissions, or choose another folder with --state-dir."
        case .damaged: "\(path) is damaged (\(detail)). Restart Hearthcast to have it replaced."
        case .diskFull: "Cannot save to \(path): the disk is full. Free some space and try again."
        case .busy: "\(path) is locked by another process. Try again in a moment."
        case .constraint, .other: "Cannot update \(path): \(detail)."
        }
    }
}

extension StoreError.Cause {
    init(sqliteCode code: Int32) {
        switch code & 0xff {
        case SQLITE_CANTOPEN, SQLITE_PERM, SQLITE_READONLY, SQLITE_IOERR: self = .inaccessible
        case SQLITE_CORRUPT, SQLITE_NOTADB: self = .damaged
        case SQLITE_FULL: self = .diskFull
        case SQLITE_BUSY, SQLITE_LOCKED: self = .busy
        case SQLITE_CONSTRAINT: self = .constraint
        default: self = .other
        }
    }
}
