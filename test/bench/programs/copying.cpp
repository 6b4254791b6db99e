// A search whose scoring function takes a document by value, by mistake.
#include <cstdio>
#include <map>
#include <string>
#include <vector>

struct Document {
    std::string title;
    std::vector<std::string> words;
};

__attribute__((noinline)) static size_t score(Document document, const std::string &word)
{
    size_t count = 0;
    for (const auto &other : document.words)
        count += other == word;
    return count;
}

__attribute__((noinline)) static size_t rank_documents(const std::vector<Document> &documents,
                                                       const std::string &word)
{
    size_t sum = 0;
    for (const auto &document : documents)
        sum += score(document, word);
    return sum;
}

__attribute__((noinline)) static size_t index_words(const std::vector<Document> &documents)
{
    std::map<std::string, size_t> counts;
    for (const auto &document : documents)
        for (const auto &word : document.words)
            counts[word]++;
    return counts.size();
}

int main()
{
    std::vector<Document> documents(200);
    for (size_t i = 0; i < 20000; i++)
        documents[i % 200].words.push_back("a word of some length " + std::to_string(i * i % 9973));
    size_t sum = 0;
    for (size_t round = 0; round < 100; round++) {
        sum += rank_documents(documents, documents[round].words[0]);
        sum += round % 10 ? 0 : index_words(documents);
    }
    std::printf("%zu\n", sum);
}
