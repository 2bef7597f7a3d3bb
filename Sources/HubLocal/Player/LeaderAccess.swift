/// Which leaders this machine's player follows.
package protocol LeaderAccess: Sendable {
    func pairing() throws -> PlayerPairing
    func setRequiresPairing(_ isRequired: Bool) async throws
    /// Forgets every leader that has paired, and makes a new token.
    func unpairAll() async throws
}

package struct PlayerPairing: Codable, Equatable, Sendable {
    /// Whether it follows only the leaders that have paired.
    package let required: Bool
    /// What a leader is given in order to pair.
    package let token: String
    /// How many have paired.
    package let leaders: Int

    package init(required: Bool, token: String, leaders: Int) {
        self.required = required
        self.token = token
        self.leaders = leaders
    }
}
