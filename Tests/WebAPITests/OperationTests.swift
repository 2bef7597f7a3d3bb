import FoundationEssentials
import HearthBase
import HearthNet
import Hub
import HubCore
import TestSupport
import Testing

@testable import WebAPI

@Suite struct OperationTests {
    private struct Sample: Codable, Equatable {
        var device: String
        var keys: [String]
        var level: Int?
        var isOn: Bool?
    }

    private func read(_ target: String, body: String) throws -> Sample {
        let request = HTTPRequest(
            "POST", target, headers: ["Content-Type": "application/x-www-form-urlencoded"], body: Array(body.utf8))
        return try RequestInput.decode(
            RequestInput.gather(from: request, path: ["device": "7"], shape: Shape(of: Sample.self)))
    }

    @Test(arguments: [
        ("/?keys=up,a+b&level=3&isOn=true", ""), ("/", "keys=up,a%20b&level=3&isOn=1"),
        ("/", #"{"keys": ["up", "a b"], "level": 3, "isOn": true, "device": "other"}"#),
        ("/?level=3&isOn=TRUE", #" {"keys": ["up", "a b"], "level": 9}"#),
    ])
    func inputMayBeAnywhere(target: String, body: String) throws {
        #expect(try read(target, body: body) == Sample(device: "7", keys: ["up", "a b"], level: 3, isOn: true))
    }

    @Test(arguments: [
        ("", #""keys" is missing."#), ("keys=a&level=high", #""level" has a value that does not fit."#),
        ("keys=a&level=1e99", "A number has a value that does not fit."),
        (#"{"keys": [1]}"#, #""keys.0" has a value that does not fit."#),
        ("{", "The request's body is not a JSON object."),
    ])
    func badInputIsNamed(body: String, message: String) {
        #expect(#expect(throws: Failure.self) { try read("/", body: body) }?.message == message)
    }

    @Test func routesAreDistinctAndTheirParametersAreInputs() throws {
        #expect(Set(API.all.map(\.route.key)).count == API.all.count)
        for operation in API.all where operation.route.access != .commandLine {
            let members = try Shape(of: operation.inputType).members.map(\.name)
            #expect(Set(operation.route.parameterNames).isSubset(of: members), "\(operation.route.key)")
        }
    }

    @Test func aBrowserCannotNameFiles() async throws {
        let folder = try TemporaryFolder()
        var options = Hub.Options()
        options.core.folders = Folders(root: folder.path)
        let call = try Service(options).call(by: .web(HTTPRequest("POST", "/"), token: "paired"))
        let path = try folder.write("song.mp3", [1])
        #expect(await #expect(throws: Failure.self) { try await call.files(at: [path]) }?.kind == .forbidden)
    }
}
