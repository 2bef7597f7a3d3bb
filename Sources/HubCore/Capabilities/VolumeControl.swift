/// The capability to set the loudness. Levels run from 0 to 100, whatever the device's own scale.
package protocol VolumeControl: Facet {
    /// Whatever the device does not tell is nil.
    func loudness() async throws -> (level: Int?, isMuted: Bool?)
    func setVolume(_ level: Int) async throws
    func changeVolume(by steps: Int) async throws
    /// Mutes or unmutes; nil switches to the other.
    func setMuted(_ isMuted: Bool?) async throws
}

extension Int {
    /// The nearest level that there is.
    package var asVolume: Int { Swift.min(Swift.max(self, 0), 100) }

    /// A number of steps, cut to the whole scale so that adding it to a level cannot overflow.
    package var asVolumeChange: Int { Swift.min(Swift.max(self, -100), 100) }
}

extension Capability<any VolumeControl> {
    package static var volume: Self { Self(.volume) }
}
