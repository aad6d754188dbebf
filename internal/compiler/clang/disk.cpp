#include "disk.h"

#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace brood {
namespace {

// A file that is read once, so that what is recorded is what is compiled.
class Snapshot : public vfs::File {
public:
    Snapshot(vfs::Status status, std::string text)
        : details(vfs::Status::copyWithNewSize(status, text.size())), contents(std::move(text)) {}

    ErrorOr<vfs::Status> status() override { return details; }
    std::error_code close() override { return {}; }
    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool, bool) override {
        return MemoryBuffer::getMemBufferCopy(contents, name);
    }

private:
    vfs::Status details;
    std::string contents;
};

} // namespace

RecordingDisk::RecordingDisk(std::vector<Lookup> &lookups)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), lookups(lookups) {}

ErrorOr<vfs::Status> RecordingDisk::status(const Twine &path) {
    auto result = ProxyFileSystem::status(path);
    if (indices.emplace(path.str(), lookups.size()).second) {
        SmallString<256> absolute(path.str());
        (void)makeAbsolute(absolute); // a path that stays relative is still the one that was sought
        lookups.push_back({path.str(), absolute.str().str(), result ? std::optional(*result) : std::nullopt, std::nullopt});
    }
    return result;
}

ErrorOr<std::unique_ptr<vfs::File>> RecordingDisk::openFileForRead(const Twine &path) {
    auto details = status(path);
    if (!details)
        return details.getError();
    if (details->isDirectory())
        return std::make_error_code(std::errc::is_a_directory);
    auto buffer = getUnderlyingFS().getBufferForFile(path);
    if (!buffer)
        return buffer.getError();
    std::string contents = (*buffer)->getBuffer().str();
    if (Lookup &lookup = lookups[indices[path.str()]]; !lookup.contents)
        lookup.contents = contents;
    return std::make_unique<Snapshot>(*details, std::move(contents));
}

} // namespace brood
