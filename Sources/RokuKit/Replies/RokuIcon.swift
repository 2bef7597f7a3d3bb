/// An app's picture.
package struct RokuIcon: Equatable, Sendable {
    package let bytes: [UInt8]
    /// Told by the first bytes and not by the device, so that a browser is never handed a page or a script.
    package let mimeType: String

    package init(_ bytes: [UInt8]) throws {
        self.bytes = bytes
        if bytes.starts(with: [0x89] + "PNG".utf8) {
            mimeType = "image/png"
        } else if bytes.starts(with: [0xFF, 0xD8, 0xFF]) {
            mimeType = "image/jpeg"
        } else if bytes.starts(with: "RIFF".utf8), bytes.dropFirst(8).starts(with: "WEBP".utf8) {
            mimeType = "image/webp"
        } else {
            throw RokuFailure.malformed("the icon is not a PNG, JPEG or WebP image")
        }
    }
}
