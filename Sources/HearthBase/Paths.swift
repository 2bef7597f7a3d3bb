/// Paths are cut at bytes, not characters: a name may begin with a combining mark, which would hide the slash.
extension String {
    /// The last component of a path.
    package var fileName: String { part { $0[($0.lastIndex(of: .slash).map { $0 + 1 } ?? 0)...] } ?? self }

    /// The folder that holds a path.
    package var parentFolder: String {
        part { path in path.lastIndex(of: .slash).map { path[..<Swift.max($0, 1)] } } ?? "."
    }

    /// The file's name without its extension.
    package var fileStem: String {
        fileName.part { name in name[..<(name.dropFirst().lastIndex(of: .dot) ?? name.count)] } ?? self
    }

    /// In lower case, without the dot; empty if there is none.
    package var fileExtension: String {
        part { path in
            path.lastIndex { $0 == .dot || $0 == .slash }.flatMap { path[$0] == .dot ? path[($0 + 1)...] : nil }
        }?.lowercasedASCII ?? ""
    }

    /// Whether this path is `folder` or lies below it. Both must be real paths.
    package func isInside(_ folder: String) -> Bool {
        utf8.elementsEqual(folder.utf8) || utf8.starts(with: folder.appending(component: "").utf8)
    }

    package func appending(component name: String) -> String { utf8.last == .slash ? self + name : self + "/" + name }

    /// This absolute path, and then each folder above it.
    package var lineage: some Sequence<String> { sequence(first: self) { $0.utf8.count > 1 ? $0.parentFolder : nil } }

    package var pathComponents: [String] { utf8.split(separator: .slash).map(text) }

    /// This absolute path without doubled slashes, and without one at its end.
    package var withoutSpareSlashes: String { "/" + pathComponents.joined(separator: "/") }

    /// The bytes that `choose` picks. A scan does this a dozen times for each file, and a string's own views are slow.
    private func part(_ choose: (UnsafeBufferPointer<UInt8>) -> Slice<UnsafeBufferPointer<UInt8>>?) -> String? {
        var path = self
        return path.withUTF8 { choose($0).map { String(decoding: UnsafeBufferPointer(rebasing: $0), as: UTF8.self) } }
    }

    private func text(_ bytes: Substring.UTF8View) -> String { String(decoding: bytes, as: UTF8.self) }
}

extension UInt8 {
    fileprivate static let slash = UInt8(ascii: "/")
    fileprivate static let dot = UInt8(ascii: ".")

}
