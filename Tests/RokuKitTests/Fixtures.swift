import HearthBase
import RokuSimulator
import TestSupport

@testable import RokuKit

/// Runs `body` with a simulated TV, set up by a script, and a client of it.
func withRoku(_ script: String..., body: (SimulatedRoku, RokuClient) async throws -> Void) async throws {
    let tv = try SimulatedRoku()
    for line in script {
        let (verb, argument) = line.split(once: " ") ?? (line[...], "")
        try await tv.obey(String(verb), String(argument))
    }
    let client = RokuClient(tv.endpoint)
    try await running({ try await tv.run() }) {
        try await body(tv, client)
        await client.close()
    }
}

extension SimulatedRoku {
    var keys: [String] { journal.compactMap { $0["param-key"] } }
    func fact(_ name: String) throws -> JSON? { try obey("state")[name] }
}
