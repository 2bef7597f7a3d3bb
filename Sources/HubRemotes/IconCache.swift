import FoundationEssentials
import HearthBase
import HubCore

/// Keeps icons on disk, since a TV takes seconds to serve a row of them. Each file is the type, a new line and the image.
struct IconCache {
    /// Apps change their icons now and then.
    private static let lifetime: Double = 7 * 24 * 3600

    let folder: String

    /// An old icon is still better than none when the device does not answer.
    func icon(of app: String, on device: Device, fetch: () async throws -> AppIcon) async throws -> AppIcon {
        guard !device.summary.simulated else { return try await fetch() }
        let folder = folder(of: device)
        let path = "\(folder)/\(Self.fileName(app))"
        let disk = Disk.holding(folder)
        let (cached, written) = try await disk.run {
            // An icon that is not there yet has no date.
            (Self.read(path), try? FileManager.default.attributesOfItem(atPath: path)[.modificationDate] as? Date)
        }
        if let cached, let written, Date.now.timeIntervalSince(written) < Self.lifetime { return cached }
        do {
            let icon = try await fetch()
            await attempt("Keeping an icon") {
                try await disk.run {
                    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
                    try Data("\(icon.mimeType)\n".utf8 + icon.bytes).write(to: URL(filePath: path), options: .atomic)
                }
            }
            return icon
        } catch {
            guard let cached else { throw error }
            return cached
        }
    }

    func forget(_ device: Device) async {
        let folder = folder(of: device)
        // Most devices have no icons.
        try? await Disk.holding(folder).run { try FileManager.default.removeItem(atPath: folder) }
    }

    private func folder(of device: Device) -> String { "\(folder)/\(Self.fileName(device.id))" }

    private static func fileName(_ id: String) -> String { Digest.sha256(id.utf8).prefix(16).hex }

    private static func read(_ path: String) -> AppIcon? {
        // Not kept yet.
        guard let file = try? Data(contentsOf: URL(filePath: path)), file.starts(with: "image/".utf8),
            let end = file.firstIndex(of: UInt8(ascii: "\n"))
        else { return nil }
        return AppIcon(mimeType: String(decoding: file[..<end], as: UTF8.self), bytes: Array(file[end...].dropFirst()))
    }
}
