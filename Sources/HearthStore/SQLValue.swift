/// A value as SQLite stores it.
@usableFromInline package enum SQLValue: Hashable, Sendable {
    case null
    case integer(Int64)
    case real(Double)
    case text(String)
    case blob([UInt8])
}

/// A type that can be bound to a statement's `?`.
@usableFromInline package protocol SQLBindable {
    var sqlValue: SQLValue { get }
}

extension SQLValue: SQLBindable {
    @inlinable package var sqlValue: SQLValue { self }
}

extension Int: SQLBindable {
    @inlinable package var sqlValue: SQLValue { .integer(Int64(self)) }
}

extension Int64: SQLBindable {
    @inlinable package var sqlValue: SQLValue { .integer(self) }
}

extension Bool: SQLBindable {
    @inlinable package var sqlValue: SQLValue { .integer(self ? 1 : 0) }
}

extension Double: SQLBindable {
    @inlinable package var sqlValue: SQLValue { .real(self) }
}

extension String: SQLBindable {
    @inlinable package var sqlValue: SQLValue { .text(self) }
}

extension [UInt8]: SQLBindable {
    @inlinable package var sqlValue: SQLValue { .blob(self) }
}

extension Optional: SQLBindable where Wrapped: SQLBindable {
    @inlinable package var sqlValue: SQLValue { self?.sqlValue ?? .null }
}
