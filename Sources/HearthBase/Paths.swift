/// Paths are cut at bytes, not characters: a name may begin with a combining mark, which would hide the slash.
extension String {
    /// The last component of a path.
    package var fileName: String { utf8.lastIndex(of: .slash).map { text(utf8[$0...].dropFirst()) } ?? self }

    /// The folder that holds a path.
    package var parentFolder: String {
        guard let slash = utf8.lastIndex(of: .slash) else { return "." }
        return slash == startIndex ? "/" : text(utf8[..<slash])
    }

    /// The file's name without its extension.
    package var fileStem: String {
        let name = fileName
        return name.utf8.dropFirst().lastIndex(of: .dot).map { text(name.utf8[..<$0]) } ?? name
    }

    /// In lower case, without the dot; empty if there is none.
    package var fileExtension: String {
        guard let mark = utf8.lastIndex(where: { $0 == .dot || $0 == .slash }), utf8[mark] == .dot else { return "" }
        return text(utf8[mark...].dropFirst()).lowercasedASCII
    }

    /// Whether this path is `folder` or lies below it. Both must be real paths.
    package func isInside(_ folder: String) -> Bool {
        utf8.elementsEqual(folder.utf8) || utf8.starts(with: folder.appending(component: "").utf8)
    }

    package func appending(component name: String) -> String { utf8.last == .slash ? self + name : self + "/" + name }

    /// This absolute path, and then each folder above it.
    package var lineage: some Sequence<String> { sequence(first: self) { $0.utf8.count > 1 ? $0.parentFolder : nil } }

    package var pathComponents: [String] { utf8.split(separator: .slash).map(text) }

    private func text(_ bytes: Substring.UTF8View) -> String { String(decoding: bytes, as: UTF8.self) }
}

extension UInt8 {
    fileprivate static let slash = UInt8(ascii: "/")
    fileprivate static let dot = UInt8(ascii: ".")

}
