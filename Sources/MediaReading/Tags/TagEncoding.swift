import HearthBase

/// The code page of old ID3 tags. They are too short for it to be detected, so each shared folder may name one.
package struct TagEncodings: Equatable, Sendable {
    package static let usual = "windows-1252"

    /// By the real path of a shared folder.
    package let byFolder: [String: String]

    package init(_ byFolder: [String: String] = [:]) { self.byFolder = byFolder }

    /// That of the nearest folder above it that names one.
    package func named(for path: String) -> String? {
        byFolder.isEmpty ? nil : path.lineage.lazy.compactMap { byFolder[$0] }.first
    }

    package func encoding(of path: String) -> String { named(for: path) ?? Self.usual }

    /// The name in lower case, or a `Failure` unless the system knows it as an encoding that has ASCII in it.
    package static func checked(_ name: String) throws(Failure) -> String {
        let name = name.trimmed.lowercased()
        let isPlain =
            name.utf8.count <= 40 && name.allSatisfy { $0.isASCII && $0.isLetter || "0123456789-_.:".contains($0) }
        guard isPlain, !name.isEmpty, name.isEncodingWithASCII else {
            throw Failure(
                .invalid, "\"\(name.prefix(40).printable)\" is not an encoding that old tags can have.",
                hint: "Give one such as windows-1251, gbk, shift_jis or utf-8. `iconv -l` lists them.")
        }
        return name
    }
}
