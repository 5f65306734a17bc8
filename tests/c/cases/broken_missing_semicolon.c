// Guards refusal: a statement that no flag or macro could mend.
int main(void) {
    int total = 1
    return total;
}
// expect {"rejected": true}
