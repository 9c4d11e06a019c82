package server

import "net/http"

const themeCookie = "provenance-theme"

// themeOf returns "light", "dark", or nothing for the system's.
func themeOf(r *http.Request) string {
	if cookie, err := r.Cookie(themeCookie); err == nil && isTheme(cookie.Value) {
		return cookie.Value
	}
	return ""
}

func isTheme(name string) bool { return name == "light" || name == "dark" }

// chooseTheme has the browser remember the parameter theme, and sends it back to the same page.
func chooseTheme(w http.ResponseWriter, r *http.Request) {
	const year = 365 * 24 * 60 * 60

	query := r.URL.Query()
	cookie := &http.Cookie{Name: themeCookie, Path: "/", MaxAge: -1, HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if theme := query.Get("theme"); isTheme(theme) {
		cookie.Value, cookie.MaxAge = theme, year
	}
	http.SetCookie(w, cookie)

	query.Del("theme")
	w.Header().Set("Location", "?"+query.Encode())
	w.WriteHeader(http.StatusSeeOther)
}
