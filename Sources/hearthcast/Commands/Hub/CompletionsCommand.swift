import Glibc
import HearthBase
import HubCore
import WebAPI

extension Command {
    static let completions = [printScript, complete]

    private static let printScript = Command(
        "completions", "bash|zsh|fish",
        summary: "Print the script that makes a shell complete commands and device names",
        examples: ["completions bash >> ~/.bashrc"]
    ) { invocation in
        writeAll(scripts[invocation.arguments[0]] ?? "", to: STDOUT_FILENO)
    }

    private static let complete = Command(
        "completions for", "[WORD]...", summary: "List what may follow some words; those scripts call this",
        examples: ["completions for -- devices"]
    ) { invocation in
        let commands = CommandGroup.all.flatMap(\.commands)
        var choices = Completion(after: invocation.arguments, commands: commands)
        if choices.wantsDevice { choices.words += try await invocation.call(API.listDevices, Nothing()).map(\.name) }
        try invocation.show(choices.words, or: choices.words)
    }

    /// Each asks the executable, and offers files when none of its words fit.
    private static let scripts = [
        "bash": """
        _hearthcast() {
          local word
          COMPREPLY=()
          while IFS= read -r word; do
            word=$(printf %q "$word")
            [[ $word == "$2"* && ( $word != -* || $2 == -* ) ]] && COMPREPLY+=("$word")
          done < <(hearthcast completions for -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2> /dev/null)
        }
        complete -o default -F _hearthcast hearthcast

        """,
        "zsh": """
        #compdef hearthcast
        local -a choices=(${(f)"$(hearthcast completions for -- ${(Q)words[2,CURRENT-1]} 2> /dev/null)"})
        [[ $PREFIX == -* ]] || choices=(${choices:#-*})
        compadd -a choices || _files

        """,
        "fish": """
        function __hearthcast_choices
            set -l choices (hearthcast completions for -- (commandline -opc)[2..] 2> /dev/null)
            string match -q -- '-*' (commandline -ct); or set choices (string match -v -- '-*' $choices)
            string join -- \\n $choices
        end
        complete -c hearthcast -f -n '__hearthcast_choices | string length -q' -a '(__hearthcast_choices)'

        """,
    ]
}
