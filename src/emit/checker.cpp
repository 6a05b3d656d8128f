// Polygon runs `checker INPUT OUTPUT ANSWER`. Kattis runs `checker INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`.
bool is_kattis;
std::string feedback_dir;

[[noreturn]] void verdict(bool is_right, const char* message) {
    if (is_kattis) std::ofstream(feedback_dir + "judgemessage.txt") << message << "\n";
    std::cerr << (is_right ? "ok " : "wrong answer ") << message << "\n";
    std::exit(is_kattis ? (is_right ? 42 : 43) : (is_right ? 0 : 1));
}

Int read_number(std::istream& in) {
    long long number;
    if (!(in >> number) || number < 0 || number > 1LL << 62) verdict(false, "a number is missing, or out of range");
    return number;
}

List read_tuple(std::istream& in, Int length, bool sorts) {
    List tuple;
    while (length-- > 0) tuple.push_back(read_number(in));
    if (sorts) std::sort(tuple.begin(), tuple.end());
    return tuple;
}

int main(int argc, char** argv) {
    if (argc < 4) return std::cerr << "usage: checker INPUT OUTPUT ANSWER\n", 3;
    feedback_dir = argv[3];
    is_kattis = !feedback_dir.empty() && (feedback_dir.back() == '/' || feedback_dir.back() == '\\');
    std::ifstream input(argv[1]), file(argv[2]);
    if (!input) return std::cerr << "the input cannot be read\n", 3;
    std::istream& output = is_kattis ? std::cin : file;

    POSITIONS positions, claimed;
    for (Int count = read_number(input); count > 0; count--) positions.push_back(READ_TYPED);
    std::string word;
    output >> word;
    for (char& letter : word) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    bool first_wins = is_won(positions);
    if (word != (first_wins ? "FIRST_WORD" : "SECOND_WORD")) verdict(false, "the winner is wrong");
    // In misère play, the first player also wins by having no move.
    if (first_wins && std::any_of(positions.begin(), positions.end(), has_move)) {
        Int index = read_number(output);
        if (index < 1 || index > Int(positions.size())) verdict(false, "there is no position of that index");
        for (Int count = read_number(output); count > 0; count--) claimed.push_back(READ_PART);
        std::sort(claimed.begin(), claimed.end());
        if (!is_move(positions[index - 1], claimed)) verdict(false, "the move is not legal");
        positions.erase(positions.begin() + (index - 1));
        positions.insert(positions.end(), claimed.begin(), claimed.end());
        if (!is_winning(positions)) verdict(false, "the move does not win");
    }
    if (output >> word) verdict(false, "there is more after the answer");
    verdict(true, "the answer is right");
}
