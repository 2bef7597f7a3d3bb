import HearthBase
import HubCore

extension Rooms {
    /// Chooses a source and goes into or out of standby, as far as asked, and returns how things stand.
    package func sources(_ wanted: String?, select name: String? = nil, standby: Bool? = nil) async throws -> SourceList
    {
        try await devices.using(wanted, as: .player) { device in
            let selector = try device.require(.sources)
            if let name {
                try await selector.select(
                    source: selector.sources().names.one(called: name, what: "source", listedBy: "source") { $0 })
            }
            if let standby { try await selector.setStandby(standby) }
            return try await selector.sources()
        }
    }
}
