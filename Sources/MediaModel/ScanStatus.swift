/// How far scanning has got.
package struct ScanStatus: Codable, Equatable, Sendable {
    package var isScanning: Bool
    /// The media files that the present or last scan has found, and how many of them it has dealt with.
    package var found = 0
    package var done = 0
    /// Anything that the owner should know: that changes are noticed late, or why the last scan failed.
    package var notice: String?

    package init(isScanning: Bool = false) { self.isScanning = isScanning }
}
