import HearthBase
import Testing

@testable import MediaLibrary
@testable import MediaReading

struct TagReaderTests {
    @Test func readerThatCrashesOrHangsCostsOneFile() async throws {
        let script = """
            while IFS= read -r -d '' path; do
              case $path in
                crash) kill -SEGV $$ ;;
                hang) read -r -d x ;;
                mp3 | windows-*) ;;
                ?*) printf '\\0%s\\0' "$path"; head -c \(ReadingCodec.fieldsPerReading - 2) /dev/zero ;;
              esac
            done
            """
        let readers = TagReaders(command: ["bash", "-c", script], timeout: .seconds(3))
        let files = ["one", "crash", "two", "hang", "three"].map { ReadingRequest(path: $0, form: "mp3") }
        let outcomes = try await readers.read(files).map { reading in
            do { return try reading.get().title } catch { return Failure(error).message }
        }
        #expect(
            outcomes == [
                "one", "Reading its tags crashed the reader.", "two", "Reading its tags took too long.", "three",
            ])
    }
}
