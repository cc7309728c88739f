#include <locale.h>
#include <wchar.h>
#include <wctype.h>
int main(void) {
    setlocale(LC_ALL, "");
    wprintf(L"%lc %zu\n", towupper(L'ä'), wcslen(L"naïve"));
}
