import HearthBase
import HearthNet

/// Runs `body` while a server on loopback answers with `handler`. `body` gets the server's URL, without a final slash.
package func serving<Value>(
    admit: @escaping @Sendable (HTTPRequest) -> HTTPServer.Admission = { _ in .accept },
    _ handler: @escaping HTTPServer.Handler, during body: (String) async throws -> Value
) async throws -> Value {
    let server = try HTTPServer(address: .loopback, port: 0)
    return try await running({ try await server.run(admit: admit, handler) }) {
        try await body("http://127.0.0.1:\(server.port)")
    }
}

/// Runs `body` beside a service, which is then cancelled and waited for.
package func running<Value>(
    _ service: @escaping @Sendable () async throws -> Void, during body: () async throws -> Value
) async throws -> Value {
    try await withThrowingTaskGroup(of: Void.self) { group in
        group.addTask(operation: service)
        defer { group.cancelAll() }
        return try await body()
    }
}

/// Waits until `condition` holds, and throws if it never does.
package func eventually(_ what: String, _ condition: () async throws -> Bool) async throws {
    let end = ContinuousClock.now + .seconds(30)
    while try await !condition() {
        guard ContinuousClock.now < end else { throw Failure(.timeout, "It never happened that \(what).") }
        try await Task.sleep(for: .milliseconds(10))
    }
}
