import HearthBase
import Testing

@testable import hearthcast

@Suite struct ParsingTests {
    private let commands = CommandGroup.all.flatMap(\.commands)

    /// Splits as a shell would, as far as examples need.
    private func words(_ line: String) -> [String] {
        var words = [""]
        var quote: Character?
        for letter in line {
            switch letter {
            case quote: quote = nil
            case "'" where quote == nil, "\"" where quote == nil: quote = letter
            case " " where quote == nil: words.append("")
            default: words[words.count - 1].append(letter)
            }
        }
        return Array(words.filter { !$0.isEmpty }.prefix { !["|", ">", ">>"].contains($0) })
    }

    @Test(arguments: [
        ("devices", "devices [] []"), ("-d tv Devices --json", "devices [] [device=tv json=]"),
        ("devices rename a --state-dir=x=y b", "devices rename [a b] [state-dir=x=y]"),
        ("devices rename -5 -- --json", "devices rename [-5 --json] []"),
        ("devices forget add", "devices forget [add] []"), ("completions FISH", "completions [fish] []"),
    ])
    func reads(line: String, expected: String) throws {
        let parsed = try ParsedLine(words(line), commands: commands)
        let options = parsed.options.map { "\($0)=\($1.joined())" }.sorted().joined(separator: " ")
        #expect("\(parsed.command?.name ?? "") [\(parsed.arguments.joined(separator: " "))] [\(options)]" == expected)
    }

    @Test(arguments: [
        ("devcies", "There is no command `devcies`. Did you mean `devices`?"),
        ("devices renam a b", "There is no command `devices renam`. Did you mean `devices rename`?"),
        ("devices --scna", "There is no option --scna here. Did you mean --scan?"),
        ("devices rename a", "`devices rename` needs NEW. Usage: hearthcast devices rename OLD NEW"),
        ("devices forget a b", "`devices forget` does not take \"b\". Usage: hearthcast devices forget NAME"),
        ("devices -d", "--device needs a value: NAME."), ("devices --json=no", "--json takes no value."),
        ("completions bsah", "\"bsah\" is not one of: bash, zsh, fish. Did you mean bash?"),
    ])
    func explainsMistakes(line: String, expected: String) {
        #expect(
            #expect(throws: Failure.self) { try ParsedLine(words(line), commands: commands) }?.description == expected)
    }

    @Test func everyCommandHasAnExampleAndEveryExampleParses() throws {
        #expect(Set(commands.map(\.name)).count == commands.count)
        for command in commands {
            #expect(
                commands.contains { $0.words.first == command.words.first && !$0.examples.isEmpty }, "\(command.name)")
            for example in command.examples {
                #expect(try ParsedLine(words(example), commands: commands).command != nil, "\(example)")
            }
        }
    }

    @Test(arguments: [
        ("devices", ["add", "default", "forget", "pair", "password", "rename"], false),
        ("completions", ["for", "bash", "zsh", "fish"], false),
        ("devices forget", [], true), ("pair -d", [], true), ("serve --port", [], false), ("nonsense", [], false),
    ])
    func completes(line: String, expected: [String], wantsDevice: Bool) {
        let completion = Completion(after: words(line), commands: commands)
        #expect(completion.words.filter { !$0.hasPrefix("--") } == expected && completion.wantsDevice == wantsDevice)
    }
}
