import HearthBase
import TestSupport

/// Waits until `find` gives something, and returns that.
package func firstFound<Value>(_ what: String, _ find: () async throws -> Value?) async throws -> Value {
    var found: Value?
    try await eventually(what) { () -> Bool in
        found = try await find()
        return found != nil
    }
    guard let found else { throw CancellationError() }
    return found
}

/// Waits until a value meets `condition`, and returns it. If it never does, the error shows the last one.
@discardableResult
package func eventually<Value>(
    _ what: String, reading read: () async throws -> Value, until condition: (Value) -> Bool
) async throws -> Value {
    var last = try await read()
    do {
        try await eventually(what) { () -> Bool in
            if condition(last) { return true }
            last = try await read()
            return condition(last)
        }
    } catch let failure as Failure where failure.kind == .timeout {
        throw Failure(.timeout, "\(failure.message) The last was \(last).")
    }
    return last
}
