package source

import (
	"errors"
	"strings"
)

// NewCredentials reads the data of a Secret.
func NewCredentials(secret map[string][]byte) (Credentials, error) {
	text := func(key string) string { return strings.TrimRight(string(secret[key]), "\r\n") }
	c := Credentials{Token: text("token"), Username: text("username"), Password: text("password"), CA: text("ca.crt")}
	if c == (Credentials{}) {
		return c, errors.New("the Secret of secretName has none of the keys token, username, password and ca.crt")
	}
	return c, nil
}
