import FoundationEssentials
import Testing

extension Trait where Self == ConditionTrait {
    /// For every test that opens a socket: outside `scripts/lan` it fails before it runs, so that it cannot reach a real TV.
    package static var sealedNetwork: Self {
        .enabled {
            guard ProcessInfo.processInfo.environment["SEALED_LAN"] == "1" else { throw UnsealedNetwork() }
            return true
        }
    }

    /// For tests that read captures of real devices, which are not part of the project.
    package static var samples: Self {
        .enabled(if: Samples.folder != nil, "set HEARTHCAST_SAMPLES to a folder of device captures")
    }
}

private struct UnsealedNetwork: Error, CustomStringConvertible {
    let description = "this test opens sockets: run it with `make test` or inside scripts/lan"
}

/// Captures of real devices, read from the folder that `HEARTHCAST_SAMPLES` names.
package enum Samples {
    static let folder = ProcessInfo.processInfo.environment["HEARTHCAST_SAMPLES"]

    /// The bytes of a capture, such as `upnp/device-ushare.xml`.
    package static func bytes(_ path: String) throws -> [UInt8] {
        Array(try Data(contentsOf: URL(filePath: "\(folder ?? ".")/\(path)")))
    }

    /// The names of the captures in a subfolder.
    package static func names(in subfolder: String) throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: "\(folder ?? ".")/\(subfolder)").filter {
            $0 != "SOURCES.md"
        }
    }
}
